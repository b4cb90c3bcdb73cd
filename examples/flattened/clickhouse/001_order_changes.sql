CREATE TABLE order_changes (
  op                 LowCardinality(String),
  `source.ts_ms`     DateTime64(3, 'UTC'),
  `source.shard`     LowCardinality(String),
  `before.id`        Nullable(UInt64),
  `before.total`     Nullable(Decimal(10, 2)),
  `after.id`         Nullable(UInt64),
  `after.customer`   Nullable(String),
  `after.total`      Nullable(Decimal(10, 2)),
  `after.placed_at`  Nullable(DateTime64(3, 'UTC')),
  `after.shipped_on` Nullable(Int32) -- days since 1970
)
ENGINE = MergeTree
ORDER BY `source.ts_ms`;
