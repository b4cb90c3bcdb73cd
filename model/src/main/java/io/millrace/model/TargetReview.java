package io.millrace.model;

import java.io.Serializable;
import java.util.List;

/** Says, without writing anything, what speaks against storing these tables. */
public interface TargetReview extends Serializable {
  List<Finding> review(List<TableLayout> layouts);

  /**
   * The same, where these are all the tables that are read, so that a name which matches none
   * shows.
   *
   * @param leftOut the keyspace's other tables
   * @param strict whether such a name must be a mistake, and cannot be that of a dropped table
   */
  default List<Finding> reviewAll(
      List<TableLayout> layouts, List<TableLayout> leftOut, boolean strict) {
    return review(layouts);
  }
}
