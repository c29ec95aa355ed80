BEGIN TRANSACTION;
CREATE TABLE notes (number INTEGER PRIMARY KEY, text TEXT, time REAL, removed REAL);
INSERT INTO "notes" VALUES(1,'the spare key is in the blue drawer',1799410430.5602984,NULL);
CREATE TABLE tasks (
    number INTEGER PRIMARY KEY, title TEXT, due TEXT, due_at TEXT, priority TEXT,
    done INTEGER DEFAULT 0, removed REAL);
INSERT INTO "tasks" VALUES(1,'renew passport','2031-05-04','2031-05-04T23:59:00','normal',0,NULL);
INSERT INTO "tasks" VALUES(2,'交作业','','','normal',0,NULL);
COMMIT;
PRAGMA user_version = 1;
