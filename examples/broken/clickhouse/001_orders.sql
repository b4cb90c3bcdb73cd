CREATE TABLE orders (
  id       UInt64,
  customer String,
  total    Decimal(10, 2),
  op       String
)
ENGINE = MergeTree
ORDER BY id;
