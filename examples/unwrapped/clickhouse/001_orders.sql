CREATE TABLE orders (
  id         UInt64,
  customer   String,
  total      Decimal(10, 2),
  placed_at  DateTime64(3, 'UTC'),
  shipped_on Nullable(Int32), -- days since 1970
  __op       LowCardinality(String),
  __ts_ns    UInt64,
  __deleted  String,
  is_deleted UInt8 MATERIALIZED __deleted = 'true'
)
ENGINE = ReplacingMergeTree(__ts_ns, is_deleted)
ORDER BY id;
