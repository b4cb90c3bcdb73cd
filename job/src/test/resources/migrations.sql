/*!40101 SET @saved = @@character_set_client */;
# A hash comment; with a semicolon.
CREATE TABLE IF NOT EXISTS `Order Lines` (
  `id` SERIAL,
  `key` VARCHAR(20) CHARACTER SET latin1 NOT NULL DEFAULT 'it''s; (' COMMENT 'not null',
  qty INTEGER(11) ZEROFILL CHECK (qty IS NOT NULL OR qty > 0),
  ok BOOLEAN DEFAULT TRUE,
  price NUMERIC,
  ratio DOUBLE PRECISION NULL,
  hidden INT INVISIBLE,
  spot POINT NOT NULL SRID 4326,
  twice INT GENERATED ALWAYS AS (qty * 2) STORED,
  made TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  state ENUM('a,b', 'key') NOT NULL,
  KEY by_key (`key`(5)),
  SPATIAL INDEX (spot),
  CONSTRAINT positive CHECK (price >= 0)
) ENGINE = InnoDB /*!50100 COMMENT 'x' */;

create table people (org int, id bigint unsigned, name national varchar(9), old text, gone json,
  constraint pk primary key using btree (org, id desc));
alter table people
  add column (a int not null, b date),
  add c year after id,
  change column name full_name char(30) not null first,
  modify old mediumtext not null,
  drop gone,
  add index (c),
  algorithm = copy;
ALTER TABLE people RENAME COLUMN a TO age, ALTER COLUMN b SET DEFAULT '2000-01-01', DROP INDEX c;

CREATE TABLE copy LIKE people;
ALTER TABLE copy DROP PRIMARY KEY, ADD PRIMARY KEY (age), RENAME TO copied;
CREATE TABLE scratch (id INT KEY);
CREATE TABLE codes (code CHAR(2) NOT NULL, note BLOB);
CREATE UNIQUE INDEX one ON codes (code);
RENAME TABLE scratch TO tmp, codes TO countries;
DROP TABLE IF EXISTS tmp, never_made;

DELIMITER $$
CREATE TRIGGER stamp BEFORE INSERT ON countries FOR EACH ROW BEGIN
  SET NEW.note = 'a; b';
END$$
DELIMITER ;
INSERT INTO countries VALUES ('de', 'ALTER TABLE countries DROP note;');
