CREATE TABLE IF NOT EXISTS course_fact (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS course_result (
    submission_id TEXT PRIMARY KEY,
    version TEXT NOT NULL,    -- of the tests
    content TEXT NOT NULL,    -- hash of the files
    signature TEXT NOT NULL,  -- their sizes and times
    result TEXT NOT NULL,     -- JSON
    answers TEXT NOT NULL,    -- JSON: the hash of each answer when it was last read
    changed TEXT NOT NULL,    -- JSON: manual marks that were given to an earlier answer
    page TEXT NOT NULL DEFAULT ''  -- hash of what the feedback page shows
);
CREATE TABLE IF NOT EXISTS course_roster (
    assignment TEXT, student TEXT, PRIMARY KEY (assignment, student)
);
CREATE TABLE IF NOT EXISTS course_extension (  -- until there is a submission to hold it
    assignment TEXT, student TEXT, extension TEXT, PRIMARY KEY (assignment, student)
);
CREATE INDEX IF NOT EXISTS course_grades ON grade (notebook_id);
CREATE INDEX IF NOT EXISTS course_comments ON comment (notebook_id);
CREATE INDEX IF NOT EXISTS course_notebooks ON submitted_notebook (assignment_id);
CREATE TABLE IF NOT EXISTS course_picture (name TEXT PRIMARY KEY, data_url TEXT NOT NULL);
