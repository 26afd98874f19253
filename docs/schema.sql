-- The whole of today's schema, for reading. The migrations make it, and a test holds this file to them.
-- A time is UTC text. `bot` is always an entry's number within its run.

-- Work that is handed in

create table entrants (  -- whoever has a bot: a person, a group, or someone who is not on the roster
    id integer primary key autoincrement,
    name text not null unique,          -- a label, which is published
    joined integer not null default 0,  -- whether its link went to a stranger, who typed the join code
    group_name text unique              -- a group's, as the roster has it
);

create table assignments (
    id integer primary key,
    name text not null unique  -- '' for work that was given none
);

create table files (sha256 text primary key, content blob);  -- each kept once, however many bots have it

create table changes (  -- an organiser's command. Who has which version is worked out from these
    id integer primary key autoincrement,
    command text not null,                        -- roster, remove, collect, submit or withdraw
    assignment integer references assignments,    -- null for a sheet that was not said to be for one
    made text,                                    -- null if it is from before format 4, and cannot be undone
    file text,                                    -- the name of its sheet or download
    site text,                                    -- the course site that this came from
    inferred integer not null default 0,          -- whether the arena worked out a sheet's assignment
    regroups integer not null default 0,          -- whether the assignment's groups start afresh here
    no_groups integer not null default 0,         -- and if so, whether with none
    groups_from integer references changes on delete set null,  -- the worksheet that has a download's groups
    fingerprint text,                             -- a hash of all the code in a download
    replaced_by integer references changes on delete set null   -- the download that took its place
);

create table hand_ins (  -- a bot as the organiser gave it, and its verdict
    id integer primary key,
    change integer not null references changes on delete cascade,
    sender integer references entrants,   -- if it was named by the organiser; otherwise see mentions
    entrant integer references entrants,  -- whose it is now, if anyone's
    submission integer references submissions on delete cascade,  -- null if it was refused
    sha256 text,                          -- null if it could not be read
    received text not null,
    file text,
    late integer not null default 0,      -- as the download says
    attempt text not null default '',     -- if the site puts them in order, later ones sort last
    anew integer not null default 0,      -- whether it is a new version even if its code is not
    reason text,                          -- why it was refused
    detail text not null default '',
    earlier integer not null default 0    -- whether the download has a later attempt, which was refused
);
create index hand_ins_of_change on hand_ins (change);
create index hand_ins_of_submission on hand_ins (submission);

create table submissions (  -- a bot that was accepted
    id integer primary key autoincrement,
    entrant integer references entrants,   -- null unless it is a version: it may be unchanged, or taken back
    assignment integer not null references assignments,
    contest integer references contests,   -- if it was uploaded to one
    collected integer not null default 0,  -- whether it came in a course site's download
    version integer,                       -- counted from 1 within the assignment
    sha256 text not null,
    files text not null,                   -- JSON: the hash of each file, by path
    submitted text not null,
    file text,                             -- that was taken as the bot
    late integer not null default 0,
    taken_out integer references changes on delete set null,  -- by `withdraw --version`
    set_aside integer not null default 0,  -- whether the last download went back to a version before it
    unique (entrant, assignment, version)
);

create table withdrawals (
    entrant integer not null references entrants,
    assignment integer not null references assignments,
    contest integer references contests,  -- if it was withdrawn on that contest's site
    version integer not null,             -- this one and those before it are out
    withdrawn text not null,
    submission integer references submissions on delete set null,  -- that version, which it follows
    change integer references changes on delete cascade,
    sender integer references entrants,  -- if a person was named, it follows them instead
    last_submission integer              -- and takes out their bot's versions up to this one
);

create table refusals (  -- an entrant's latest hand-in, if that was refused
    entrant integer not null references entrants,
    assignment integer not null references assignments,
    contest integer references contests,
    submitted text not null,
    file text,
    late integer not null default 0,
    reason text not null,
    detail text not null  -- the bot's own traceback
);

-- Runs

create table runs (  -- one playing of a league
    id integer primary key,
    league text not null,  -- its name
    role text not null,  -- league, practice, final, playoff or remark
    parent integer,  -- the run that a remark adds to, or that a play-off settles
    assignment integer not null references assignments,  -- whose submissions play
    contest integer references contests,  -- whose uploads play
    status text,  -- running, interrupted, finished or failed
    failure text,  -- why it failed
    started text not null,
    finished text,
    matches integer not null default 0,
    planned_matches integer,  -- null until the bots have been tried
    decisions integer not null default 0,
    seconds real not null default 0,
    seed text not null,
    trusted integer,  -- whether the bots ran unconfined
    settings text not null,  -- JSON: the league's
    pruned integer not null default 0,  -- whether it has given up its matches
    arena_version text,
    excused_seconds real not null default 0,  -- that do not count against `minutes`: trials, and void play
    shaky_leads text not null default '[]',  -- JSON: table sizes, or 0 for all, whose lead rests on one rival
    seal integer references seals,
    set_aside integer not null default 0,  -- whether it is a final, or its play-off, that no longer counts
    last_change integer  -- the organiser's latest when it began
);

create table forgotten (run integer primary key);  -- so that a deleted run's number is not used again

create table entries (  -- a bot in a run
    run integer not null references runs,
    bot integer not null,  -- its number in the run, from 0
    entrant integer references entrants,  -- whose it is
    submission integer references submissions on delete set null,  -- null for a file that the league names
    name text,  -- only where it has no entrant
    house integer not null,
    sha256 text,
    files text,  -- as in submissions; null if it could not be read
    team text,
    status text not null default 'ok',  -- ok, not entered or disqualified
    failure text,  -- the kind of reason, as a code that can be published
    reason text,
    resource_use text,  -- JSON: what its trial measured
    decisions integer not null default 0,
    processes integer not null default 0,
    seconds real not null default 0,
    played_in integer,  -- for a score that a remark carried over: the run with its matches
    seed text,  -- and the seed that dealt them
    cannot_win text,  -- host's bot or withdrawn, if it is either
    primary key (run, bot)
);
create index entries_of_entrant on entries (entrant);
create index entries_of_submission on entries (submission);

create table seals (  -- a secret that deals a run, and the commitment to it that is published beforehand
    id integer primary key,
    league text not null,
    assignment integer not null references assignments,
    contest integer references contests,  -- whose final it is for
    secret text not null,
    opened integer not null default 0,    -- whether the secret has been published
    spent integer not null default 0,     -- whether a run of it has finished, or it has been replaced
    path text,                            -- of the league's file, so that either can change
    terms text,                           -- JSON: what else it covers; null if 0.3.0 drew it
    private_key text,                     -- that signs the published file
    public_key text
);

create table playoff_house (  -- a bot for the play-off that is to follow a run
    run integer not null references runs,
    name text not null,
    files text not null
);

create table stages (  -- a part of a run with a fixed field
    run integer references runs,
    stage integer,
    plan text,  -- JSON: its field, pairs kept apart, matches and batch sizes
    totals_before text,  -- JSON: in a play-off, what the run's counts go back to if this is dropped
    primary key (run, stage)
);

create table batches (  -- one that has been stored; its key stops it from counting twice
    run integer references runs,
    block integer,
    rotation integer,
    primary key (run, block, rotation)
);

create table matches (  -- by far the largest table
    run integer references runs,
    match integer,
    deal integer,
    bots text,    -- JSON, by seat
    scores text,  -- likewise
    moves blob,
    primary key (run, match)
) without rowid;

create table blocks (  -- scores, summed over a block's rotations so far; each blob is [place, deal]
    run integer references runs,
    block integer,
    seats integer,
    first_deal integer,
    rotations integer,
    bots blob,
    chips blob,
    wins blob,
    primary key (run, block)
);

create table luck (  -- that is in a block's wins and chips
    run integer references runs,
    block integer,
    luck blob,
    primary key (run, block)
);

create table gifts (  -- an unfinished run's sums, for finding collusion by draws
    run integer references runs,
    sums blob,
    primary key (run)
);

create table apart (  -- a pair that was found to collude
    run integer references runs,
    giver integer,
    taker integer,
    role text,      -- the giver's: player, banker or rival
    hands integer,
    given real,     -- in each of those
    usual real,     -- what it gives other rivals
    z real,
    decision text,  -- if it was found by results: the one that it made differently
    primary key (run, giver, taker)
);

create table faults (  -- a bot's count of one cause
    run integer references runs,
    bot integer,
    cause text,
    count integer,
    primary key (run, bot, cause)
);

create table fault_examples (  -- the earliest few of each cause
    run integer references runs,
    bot integer,
    match integer,  -- null if it was in a trial
    cause text,
    summary text,
    detail text,    -- the bot's own traceback
    output text,
    decision text,
    view text,
    trial text,     -- its rules and seats
    primary key (run, bot, cause, detail)
);

create table habits (  -- a total for the page's profiles
    run integer references runs,
    bot integer,
    habit text,
    key integer,  -- such as the bet, or the points that it held
    total integer,
    primary key (run, bot, habit, key)
);

create table highlights (  -- the most notable match of each kind
    run integer references runs,
    kind text,
    match integer,
    seat integer,
    chips integer,
    primary key (run, kind)
);

create table results (  -- a bot's figures in a finished run
    run integer not null references runs,
    seats integer not null,  -- 0 for all the table sizes together
    bot integer not null,
    place integer not null,  -- its row in the standings
    rank integer, rank_low integer, rank_high integer,
    matches integer,
    win_share real, win_share_low real, win_share_high real,
    chips real, chips_low real, chips_high real,
    faults integer,
    raw_win_share real, raw_chips real,
    decided text,            -- in a play-off: clear, on points or by entry time
    primary key (run, seats, bot)
);

create view named_results as
select run, league, seats, place, rank, rank_low, rank_high, coalesce(entrants.name, entries.name) as bot,
    entries.status, results.matches, win_share, win_share_low, win_share_high, chips, chips_low, chips_high,
    faults, reason, sha256, raw_win_share, raw_chips, decided, submission, results.bot as number
from results join entries using (run, bot) join runs on runs.id = run left join entrants on entrants.id = entrant;

create view standings as
select run, league, rank, rank_low, rank_high, bot, status, matches, win_share, win_share_low, win_share_high,
    chips, chips_low, chips_high, faults, reason, sha256, raw_win_share, raw_chips
from named_results where seats = 0 order by run, place;

create view standings_by_seats as
select run, league, seats, rank, rank_low, rank_high, bot, status, matches, win_share, win_share_low,
    win_share_high, chips, chips_low, chips_high, faults, reason, sha256, raw_win_share, raw_chips
from named_results where seats > 0 order by run, seats, place;

-- The course

create table people (  -- all but the first two columns are worked out from mentions
    id integer primary key autoincrement,
    entrant integer not null unique references entrants,  -- their own, whose name is their alias
    name text not null,
    number text,                                          -- their student id
    team text,                                            -- people of one team are seated apart
    listed integer not null default 0,                    -- whether a sheet has named them, and not only a download
    in_group integer references entrants,                 -- for an assignment that has not begun
    keys text not null default '[]',                      -- JSON: their logins, and course sites' numbers for them
    on_roster integer not null default 1,                 -- 0 once removed, or found to be someone else
    same_as integer references people on delete set null  -- that someone, as when anonymity is lifted
);

create table mentions (  -- a person, as one row of a sheet or one hand-in of a download names them
    id integer primary key,
    change integer not null references changes on delete cascade,
    hand_in integer references hand_ins on delete cascade,
    person integer references people on delete set null,  -- whom it was first taken for
    said text not null                                    -- JSON: name, number, keys, group and so on
);
create index mentions_of_hand_in on mentions (hand_in);
create index mentions_of_person on mentions (person);

create table renames (  -- what `undo` needs, to take back an alias
    change integer not null references changes on delete cascade,
    entrant integer not null,
    was text not null,                -- its name
    runs text not null default '[]',  -- JSON: those in which a league's file became theirs
    former_entrant integer,           -- if a person took this one over, the one that they had
    former_name text,
    had_link integer,                 -- and whether this one had a link of its own
    given_to integer references people on delete cascade  -- or the person whose work its own has joined
);

create table members (  -- how a person did an assignment, which later changes to the roster leave as it is
    person integer not null references people on delete cascade,
    entrant integer references entrants,  -- their group; null if they did it alone
    assignment integer not null references assignments,
    contest integer references contests,  -- if it records whom an upload to that was for
    change integer                        -- the sheet that gave that group, which may since have been undone
);
create index members_of_person on members (person);

-- Contests

create table contests (  -- a league that has been served
    id integer primary key,
    league text,                                    -- its name when it was last served
    path text,                                      -- and its file, so that either can change
    assignment integer not null references assignments,
    served text,                                    -- when its server last started
    address text,                                   -- that entrants use
    own_bots text not null default '[]',            -- JSON: the names of the league's own bots
    round_wanted integer not null default 0,        -- by the organiser
    practice integer,                               -- the latest practice round
    practice_digest text,                           -- a hash of the field and settings that it had
    practice_was_quick integer not null default 0,  -- whether it left out the bots that load slowly
    final integer,                                  -- the one that has ended and counts; it stays even if that is forgotten
    final_in_hand integer,                          -- one that has been started, and has not ended
    revealed integer not null default 0,            -- whether the organiser has lifted the freeze
    settings text,                                  -- a hash of those that it was last served with
    organiser_token text,
    freeze text,                                    -- when the board stops changing, unless it is revealed
    seal integer references seals,                  -- for the next playing of its final
    reopened_hidden integer not null default 0,     -- whether its last final was hidden when it was set aside
    cookie_key text                                 -- from which browsers' cookies and drafts get their names
);

create table links (  -- an entrant's way into contests
    entrant integer primary key references entrants,
    hash text not null unique,  -- of the token
    issued text not null
);

create table uploads (  -- a file as a contest received it, and its verdict
    id integer primary key,
    contest integer not null references contests,
    entrant integer not null references entrants,
    received text not null,
    file text not null,
    size integer not null,
    unpacked integer not null default 0,  -- bytes of the version that it made
    attempts integer not null default 0,  -- at judging it
    status text not null,                 -- waiting, accepted or refused
    reason text,
    detail text,
    version integer,                      -- that it became; while it waits, one to go back to
    content blob,
    withdrawn_by integer,                 -- the change that refused it while it was waiting
    sender integer references entrants,   -- whom it follows if groups change; its group, once they are erased
    submission integer references submissions on delete set null,  -- that it became
    first_version integer,                -- the number that it was given, and has again if it is moved back
    printed text,                         -- the end of its output in its trial
    goes_back integer not null default 0, -- whether it asked for an earlier version
    faults text,                          -- in words, if it was accepted with some
    checked integer not null default 0    -- whether its sender said what it replaces
);
create index uploads_of_submission on uploads (submission);
create index uploads_of_entrant on uploads (entrant);
create index uploads_with_status on uploads (status);

create table trials (  -- what a bot needed in a trial that it passed, so that a practice round can skip it
    key text primary key,  -- a hash of its code and the settings
    resource_use text not null
);

create table setbacks (  -- a version that failed in a contest's round, and plays there no more
    contest integer not null references contests,
    submission integer not null references submissions on delete cascade,
    round integer not null,
    failure text not null,
    reason text not null,
    primary key (contest, submission)
);

create table comparisons (  -- of an uploaded version with the one before it
    submission integer primary key references submissions on delete cascade,
    previous integer not null,  -- that one's version
    result text,                -- JSON, as `arena compare` gives it
    problem text,               -- or why there is none
    seed text                   -- so that one that ran out of time goes on with the same deals
);

create table reviews (  -- that an entrant asked a contest for
    contest integer not null references contests,
    submission integer not null references submissions on delete cascade,
    review text,  -- JSON; null until it is made
    primary key (contest, submission)
);

create table announcements (  -- the host's words
    id integer primary key,
    contest integer not null references contests,
    made text not null,
    words text not null
);

create table troubles (  -- why one of a contest's background duties is failing
    contest integer not null references contests,
    duty text not null,
    message text not null,
    primary key (contest, duty)
);
