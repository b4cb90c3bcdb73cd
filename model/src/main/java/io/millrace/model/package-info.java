/**
 * What the source and the sink share, with no I/O. The public API is the stream's events, and what
 * the builders take and throw.
 */
@Internal(
    except = {
      StreamEvent.class,
      StreamEventType.class,
      Origin.class,
      KeyRange.class,
      Rows.class,
      RowCursor.class,
      RowImage.class,
      RowEdits.class,
      Operation.class,
      TableLayout.class,
      LayoutHistory.class,
      Column.class,
      ColumnType.class,
      GtidSet.class,
      Mode.class,
      Secret.class,
      Tls.class,
      PipelineStop.class,
      Finding.class
    })
package io.millrace.model;
