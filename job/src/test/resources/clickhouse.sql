-- A comment; with a semicolon.
CREATE TABLE IF NOT EXISTS db.events
(
    id UInt64 CODEC(Delta, ZSTD),
    `after.note` LowCardinality(Nullable(String)) COMMENT 'default, (x',
    "index" Int32 NULL,
    after Tuple(id UInt8, `a b` String),
    comment String DEFAULT 'none' CODEC(ZSTD),
    at DateTime64(3, 'UTC') DEFAULT now64(3) TTL toDateTime(at) + INTERVAL 1 DAY,
    day Date MATERIALIZED toDate(at),
    twice ALIAS id * 2,
    tags Map(String, Array(UInt8)) DEFAULT map('a', [1, 2]),
    kind Enum8('a' = -1, 'b;' = 2),
    gone INT,
    INDEX by_kind kind TYPE set(2) GRANULARITY 1,
    CONSTRAINT positive CHECK id > 0
)
ENGINE = MergeTree PARTITION BY id % 2 ORDER BY id SETTINGS index_granularity = 1024;
ALTER TABLE db.events ADD COLUMN IF NOT EXISTS n Nullable(Int32) AFTER id, DROP COLUMN gone, ADD COLUMN top UInt8 DEFAULT 1 FIRST;
ALTER TABLE db.events RENAME COLUMN "index" TO position;
ALTER TABLE db.events MODIFY COLUMN comment REMOVE DEFAULT;
ALTER TABLE db.events MODIFY COLUMN top Nullable(UInt16);
CREATE TABLE db.twin AS db.events ENGINE = Null;
CREATE TABLE db.small (id UInt64, `after.note` Nullable(String), n Int64) ENGINE = ReplacingMergeTree ORDER BY id;
CREATE TABLE db.scratch (x UInt8) ENGINE = Memory;
RENAME TABLE db.twin TO db.landing;
EXCHANGE TABLES db.scratch AND db.landing;
DROP TABLE IF EXISTS db.landing;
CREATE MATERIALIZED VIEW db.v TO db.small AS
WITH 2 AS factor SELECT id, `after.note`, CAST(ifNull(position, 0) AS Int64) * factor AS n FROM db.events WHERE id > 0
