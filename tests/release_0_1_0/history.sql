BEGIN TRANSACTION;
CREATE TABLE folders (folder BLOB PRIMARY KEY, inode TEXT);
INSERT INTO "folders" VALUES(X'2F496E626F78','2188242');
CREATE TABLE mounts (path BLOB PRIMARY KEY);
CREATE TABLE operations (
    folder BLOB, number INTEGER, time REAL, request TEXT, kind TEXT, target INTEGER,
    whole INTEGER, state TEXT, counts TEXT, PRIMARY KEY (folder, number));
INSERT INTO "operations" VALUES(X'2F496E626F78',1,1799410429.1295753,'"--tidy"','apply',0,1,'done','[4, 0, 4, 0]');
INSERT INTO "operations" VALUES(X'2F496E626F78',2,1799410429.4499109,'"rename Images/photo.jpg to beach.jpg"','apply',0,1,'done','[1, 0, 0, 0]');
INSERT INTO "operations" VALUES(X'2F496E626F78',3,1799410429.6435623,'"undo operation 2"','undo',2,1,'done','[1, 0, 0, 0]');
INSERT INTO "operations" VALUES(X'2F496E626F78',4,1799410429.8784075,'"delete Drafts/old.txt"','apply',0,1,'done','[0, 1, 0, 0]');
INSERT INTO "operations" VALUES(X'2F496E626F78',5,1799410431.17363,'"rename Drafts/a.txt to c.txt; rename Drafts/b.txt to a.txt; rename Drafts/c.txt to b.txt"','apply',0,1,'open','[2, 0, 0, 0]');
CREATE TABLE runs (
    token TEXT PRIMARY KEY, folder BLOB, number INTEGER, not_parked TEXT, not_done TEXT);
INSERT INTO "runs" VALUES('2027-01-08-121349-bfa91385',X'2F496E626F78',1,NULL,'[]');
INSERT INTO "runs" VALUES('2027-01-08-121349-ed765bd0',X'2F496E626F78',2,NULL,'[]');
INSERT INTO "runs" VALUES('2027-01-08-121349-0b7de7d7',X'2F496E626F78',3,NULL,'[]');
INSERT INTO "runs" VALUES('2027-01-08-121349-ce1e4c63',X'2F496E626F78',4,NULL,'[]');
INSERT INTO "runs" VALUES('2027-01-08-121351-2429a033',X'2F496E626F78',5,'[]',NULL);
CREATE TABLE steps (token TEXT PRIMARY KEY, steps TEXT);
INSERT INTO "steps" VALUES('2027-01-08-121349-bfa91385','[["mkdir","","\u5de5\u4f5c",0,0,0,0,""],["mkdir","","Documents",0,0,0,0,""],["mkdir","","Ebooks",0,0,0,0,""],["mkdir","","Images",0,0,0,0,""],["move","\u5468\u62a5.txt","\u5de5\u4f5c/\u5468\u62a5.txt",33188,2188246,11,1799410428927018386,""],["move","novel.epub","Ebooks/novel.epub",33188,2188247,11,1799410428927018386,""],["move","photo.jpg","Images/photo.jpg",33188,2188245,10,1799410428927018386,""],["move","report.pdf","Documents/report.pdf",33188,2188244,11,1799410428927018386,""]]');
INSERT INTO "steps" VALUES('2027-01-08-121349-ed765bd0','[["move","Images/photo.jpg","Images/beach.jpg",33188,2188245,10,1799410428927018386,""]]');
INSERT INTO "steps" VALUES('2027-01-08-121349-0b7de7d7','[["move","Images/beach.jpg","Images/photo.jpg",33188,2188245,10,1799410428927018386,""]]');
INSERT INTO "steps" VALUES('2027-01-08-121349-ce1e4c63','[["trash","Drafts/old.txt",".tidy-trash/2027-01-08-121349-ce1e4c63/old.txt",33188,2188250,8,1799410428927018386,""]]');
INSERT INTO "steps" VALUES('2027-01-08-121351-2429a033','[["park","Drafts/a.txt","Drafts/.tidy-parked-2027-01-08-121351-2429a033-0",33188,2188251,6,1799410428927018386,""],["park","Drafts/b.txt","Drafts/.tidy-parked-2027-01-08-121351-2429a033-1",33188,2188252,6,1799410428927018386,""],["move","Drafts/.tidy-parked-2027-01-08-121351-2429a033-0","Drafts/b.txt",33188,2188251,6,1799410428927018386,""],["move","Drafts/.tidy-parked-2027-01-08-121351-2429a033-1","Drafts/a.txt",33188,2188252,6,1799410428927018386,""]]');
CREATE INDEX runs_by_operation ON runs (folder, number);
COMMIT;
PRAGMA user_version = 1;
