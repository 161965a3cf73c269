CREATE TABLE IF NOT EXISTS course_rubric_item (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    cell TEXT NOT NULL,
    points REAL NOT NULL,
    sentence TEXT NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0,
    guide_position INTEGER,  -- these three are NULL for an item that a marker added
    guide_points REAL,       -- as source/ last had them
    guide_sentence TEXT
);
CREATE TABLE IF NOT EXISTS course_marking (  -- how a mark in nbgrader's `grade` came about
    submission_id TEXT, cell TEXT,
    marker TEXT NOT NULL,
    score REAL,               -- if nbgrader has another, it was set there and this row is void
    items TEXT NOT NULL,      -- JSON: ids of rubric items
    adjustment REAL NOT NULL, -- a typed mark, less what the items give
    PRIMARY KEY (submission_id, cell)
);
CREATE TABLE IF NOT EXISTS course_history (  -- all that markers have done
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    marker TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    kind TEXT NOT NULL,
    changes TEXT NOT NULL,    -- JSON: a list of [what, before, after]
    undone TEXT               -- when
);
CREATE TABLE IF NOT EXISTS course_comment (  -- where nbgrader has no row to hold one
    submission_id TEXT, cell TEXT, text TEXT NOT NULL, PRIMARY KEY (submission_id, cell)
);
CREATE TABLE IF NOT EXISTS course_earlier_answer (  -- as it was marked, if it has changed since
    submission_id TEXT, cell TEXT, text TEXT NOT NULL, PRIMARY KEY (submission_id, cell)
);
CREATE TABLE IF NOT EXISTS course_seen (  -- unclaimed work that a marker has read
    submission_id TEXT PRIMARY KEY, content TEXT NOT NULL
);
