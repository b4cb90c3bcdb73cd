package io.millrace.source.ddl;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column as a statement defines it.
 *
 * @param declaration as {@code information_schema} will spell it
 * @param charset null for the table's
 * @param literal the constant default; null if there is none, or it is NULL
 * @param computedDefault whether the default is an expression or a time, or there is an ON UPDATE
 * @param computed whether the column is generated, or AUTO_INCREMENT
 * @param after the column that it is put after; empty for FIRST, and null if nothing is said
 */
public record ColumnSpec(
    String name,
    String declaration,
    @Nullable String charset,
    boolean nullable,
    @Nullable Literal literal,
    boolean computedDefault,
    boolean computed,
    @Nullable String after) {
  private static final Set<ColumnType.Kind> TEXTUAL =
      Set.of(ColumnType.Kind.TEXT, ColumnType.Kind.ENUM, ColumnType.Kind.SET);

  /** A constant, and whether it stood in quotes. */
  public record Literal(String text, boolean quoted) {}

  public Column toColumn(String tableCharset) {
    boolean textual = TEXTUAL.contains(new ColumnType(declaration, null).kind());
    return new Column(
        name,
        new ColumnType(declaration, !textual ? null : charset == null ? tableCharset : charset),
        nullable,
        literal == null ? null : literal.text);
  }
}
