package io.millrace.transform.shape;

import io.millrace.model.FieldType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A record's key or value, or a field of one: its schema, and where its values come from. */
public sealed interface Shape {

  /** Whether every record has null here. */
  boolean isNull();

  /** Whether its schema allows null. */
  boolean optional();

  Shape asOptional();

  /** The same schema, with null for its value. */
  Shape asNull();

  /** One value. */
  record Leaf(FieldType type, Unit unit, boolean optional, Term term) implements Shape {
    /** A null that has no schema. */
    public static final Leaf NOTHING =
        new Leaf(FieldType.OTHER, Unit.NONE, true, Term.Constant.NULL);

    public static Leaf of(FieldType type, Term term) {
      return new Leaf(type, Unit.NONE, false, term);
    }

    public static Leaf text(String constant) {
      return of(FieldType.STRING, new Term.Constant(constant));
    }

    public Leaf with(FieldType nextType, Unit nextUnit, Term nextTerm) {
      return new Leaf(nextType, nextUnit, optional, nextTerm);
    }

    @Override
    public boolean isNull() {
      return term.equals(Term.Constant.NULL);
    }

    @Override
    public Leaf asOptional() {
      return new Leaf(type, unit, true, term);
    }

    @Override
    public Leaf asNull() {
      return with(type, unit, Term.Constant.NULL);
    }

    /** Its type, and its unit. */
    public String label() {
      return type.label() + (unit == Unit.NONE ? "" : " (" + unit.label() + ")");
    }
  }

  /** Fields in order. The leaves of a null struct are null too. */
  record Struct(Form form, Map<String, Shape> fields, boolean optional, boolean isNull)
      implements Shape {
    public static Struct of(Form form, Map<String, Shape> fields) {
      return new Struct(form, fields, false, false);
    }

    /** As most transforms rebuild a struct: it is then no longer optional. */
    public Struct rebuilt(Map<String, Shape> next) {
      return new Struct(form, next, false, isNull);
    }

    public Struct mapped(BiFunction<String, Shape, Shape> function) {
      Map<String, Shape> next = new LinkedHashMap<>(fields);
      next.replaceAll(function);
      return new Struct(form, next, optional, isNull);
    }

    @Override
    public Struct asOptional() {
      return new Struct(form, fields, true, isNull);
    }

    @Override
    public Struct asNull() {
      return new Struct(form, mapped((name, field) -> field.asNull()).fields, optional, true);
    }
  }

  /** What a transform that is not modelled has left. */
  record Unknown() implements Shape {
    @Override
    public boolean optional() {
      return true;
    }

    @Override
    public boolean isNull() {
      return false;
    }

    @Override
    public Shape asOptional() {
      return this;
    }

    @Override
    public Shape asNull() {
      return Leaf.NOTHING;
    }
  }

  /** What a struct holds. */
  enum Form {
    ENVELOPE("envelope"),
    FLATTENED("flattened envelope"),
    ROW("row"),
    NESTED("nested"),
    NESTED_FLATTENED("flattened"),
    METADATA("metadata");

    private final String label;

    Form(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /** The field at the end of a path of names. */
  default Optional<Shape> find(List<String> path) {
    if (path.isEmpty()) {
      return Optional.of(this);
    }
    return this instanceof Struct struct
        ? Optional.ofNullable(struct.fields.get(path.get(0)))
            .flatMap(field -> field.find(path.subList(1, path.size())))
        : Optional.empty();
  }

  default Optional<Shape> find(String name) {
    return find(List.of(name));
  }

  default Stream<Leaf> leaves() {
    if (this instanceof Struct struct) {
      return struct.fields.values().stream().flatMap(Shape::leaves);
    }
    return this instanceof Leaf leaf ? Stream.of(leaf) : Stream.empty();
  }
}
