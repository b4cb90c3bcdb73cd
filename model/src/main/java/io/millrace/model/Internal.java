package io.millrace.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a package whose classes are public only for Millrace's own use, and may change in any
 * release.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PACKAGE)
public @interface Internal {

  /** The classes that belong to the public API all the same, with their nested classes. */
  Class<?>[] except() default {};
}
