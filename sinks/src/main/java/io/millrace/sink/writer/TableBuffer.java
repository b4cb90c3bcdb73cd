package io.millrace.sink.writer;

/** The rows of one source table that wait for their insert. */
interface TableBuffer {
  int bufferedBytes();

  boolean isInserting();

  /** Starts the inserts of what is buffered. */
  void send();
}
