package io.millrace.model;

import java.io.Serializable;

/**
 * One copy of a table, and the changes since. Its rows beat those of every earlier generation.
 *
 * @param claim tells apart two jobs that reached the same number
 */
public record Generation(int number, String claim) implements Serializable {}
