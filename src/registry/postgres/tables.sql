-- A change here, or to what the columns hold, needs a new VERSION in transaction.rs.

-- One row.
CREATE TABLE schemacomp.registry (
    version integer NOT NULL,
    -- The checksum of the embedding model's files, or null if there are no vectors.
    model text,
    tools bigint NOT NULL DEFAULT 0,
    tokens bigint NOT NULL DEFAULT 0,
    length double precision NOT NULL DEFAULT 0,
    last_id integer NOT NULL DEFAULT 0,
    sums double precision[] NOT NULL DEFAULT '{}',
    centres real[] NOT NULL DEFAULT '{}'
);

CREATE TABLE schemacomp.tools (
    -- Rises in the order of the first push.
    id integer PRIMARY KEY,
    name text NOT NULL UNIQUE,
    checksum text NOT NULL,
    requires integer[] NOT NULL,
    -- How many recorded runs called it.
    calls bigint NOT NULL DEFAULT 0,
    -- JSON, kept as text since jsonb refuses \u0000.
    sent text NOT NULL,
    indexed text NOT NULL,
    -- The vectors of its texts, so that none is embedded twice.
    embedded bytea NOT NULL
);
ALTER TABLE schemacomp.tools ALTER embedded SET STORAGE EXTERNAL;

-- For each term, the tools that have it. See postings.rs.
CREATE TABLE schemacomp.postings (
    term text COLLATE "C",
    block integer,
    tools bytea NOT NULL,
    PRIMARY KEY (term, block)
);
ALTER TABLE schemacomp.postings ALTER tools SET STORAGE EXTERNAL;

-- How many recorded runs called two tools together.
CREATE TABLE schemacomp.pairs (
    tool integer,
    other integer,
    runs bigint NOT NULL,
    PRIMARY KEY (tool, other)
);
