CREATE TABLE IF NOT EXISTS course_enrolment (  -- the fields of `Enrolment` in people.py
    assignment TEXT, student TEXT,
    name TEXT NOT NULL DEFAULT '',
    other_ids TEXT NOT NULL DEFAULT '{}',  -- JSON
    group_id TEXT NOT NULL DEFAULT '',
    deadline TEXT,
    unread_time TEXT NOT NULL DEFAULT '',
    unread_deadline TEXT NOT NULL DEFAULT '',
    is_draft INTEGER NOT NULL DEFAULT 0,
    left_over_from TEXT,
    PRIMARY KEY (assignment, student)
);
-- The name that we last gave a student. If nbgrader's differs, a tutor has edited it.
CREATE TABLE IF NOT EXISTS course_name (student TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS course_withdrawn (  -- from every assignment, if that is ''
    assignment TEXT, student TEXT, PRIMARY KEY (assignment, student)
);
CREATE TABLE IF NOT EXISTS course_dropped (
    assignment TEXT, exercise TEXT, PRIMARY KEY (assignment, exercise)
);
CREATE TABLE IF NOT EXISTS course_exported (  -- into a row that the LMS had last graded then
    assignment TEXT, student TEXT, graded_at TEXT, mark REAL,
    PRIMARY KEY (assignment, student, graded_at, mark)
);
