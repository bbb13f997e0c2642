-- A history as version 1 wrote it. Every later otto must open it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE absent_rows (
        id INTEGER PRIMARY KEY, watch TEXT NOT NULL REFERENCES watches ON DELETE CASCADE, at REAL NOT NULL, is_removed INTEGER NOT NULL,
        json TEXT NOT NULL);
INSERT INTO "absent_rows" VALUES(1,'w',1.798884792878259182e+09,1,'{"id":"i","name":"ivy","price":5}');
CREATE TABLE runs (
        id INTEGER PRIMARY KEY, watch TEXT NOT NULL REFERENCES watches ON DELETE CASCADE, at REAL NOT NULL, status TEXT NOT NULL, rows INTEGER,
        error TEXT, changes TEXT);
INSERT INTO "runs" VALUES(1,'w',1.79888479279913783073e+09,'baseline',2,NULL,'{"added":[{"id":"f","name":"fern","price":10},{"id":"i","name":"ivy","price":5}]}');
INSERT INTO "runs" VALUES(2,'w',1.798884792878259182e+09,'changed',2,NULL,'{"added":[{"id":"m","name":"moss","price":2}],"changed":[],"removed":[{"id":"i","name":"ivy","price":5}]}');
CREATE TABLE snapshots (watch TEXT NOT NULL REFERENCES watches ON DELETE CASCADE PRIMARY KEY, json TEXT NOT NULL);
INSERT INTO "snapshots" VALUES('w','{"rows":[{"id":"f","name":"fern","price":10},{"id":"m","name":"moss","price":2}],"read_at":1798884792.8782592,"is_record":false,"cut":null,"relative_times":[],"key":["id"],"subject":"23e409ad40ee3ed982fe428797bf0216","command_hash":"2dcf6b747873c93971686887ea708fe5"}');
CREATE TABLE unsaved_rows (id INTEGER PRIMARY KEY AUTOINCREMENT, watch TEXT NOT NULL REFERENCES watches ON DELETE CASCADE, json TEXT NOT NULL);
CREATE TABLE unsent_messages (
        id INTEGER PRIMARY KEY, watch TEXT NOT NULL REFERENCES watches ON DELETE CASCADE, at REAL NOT NULL, sent_to TEXT NOT NULL, json TEXT NOT NULL);
CREATE TABLE watches (
        name TEXT PRIMARY KEY, is_paused INTEGER NOT NULL DEFAULT 0, file_stamp TEXT, schedule TEXT,
        due_at REAL, retry_at REAL, attempts INTEGER NOT NULL DEFAULT 0, deliver_at REAL,
        run_problem TEXT, out_problem TEXT, staged TEXT);
INSERT INTO "watches" VALUES('w',0,'1798884792546359995 85',NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
CREATE INDEX runs_by_time ON runs (watch, at);
DELETE FROM "sqlite_sequence";
COMMIT;
