package io.millrace.model;

import java.io.Serializable;
import java.util.List;

/** Says, without writing anything, what speaks against storing these tables. */
public interface TargetReview extends Serializable {
  List<Finding> review(List<TableLayout> layouts);
}
