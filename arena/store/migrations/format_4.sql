-- docs/schema.sql describes the columns. SQLite cannot change one, so each of these tables is made again.
-- A reader has the file attached while it migrates a copy, so whatever is dropped is named as main's.

create table assignments (id integer primary key, name text not null unique);

insert into assignments (name)
select assignment from members union select assignment from submissions union select assignment from withdrawals
union select assignment from refusals union select assignment from contests union select assignment from runs
union select assignment from seals;

create table new_members (
    person integer not null references people on delete cascade, entrant integer references entrants,
    assignment integer not null references assignments, contest integer references contests,
    change integer
);
insert into new_members select person, entrant, (select id from assignments where name = assignment), contest, null
from members order by rowid;
drop table main.members;
alter table new_members rename to members;
create index members_of_person on members (person);

-- In a named assignment, a row without a contest now comes first. So it takes the group that used to.
insert into members select person, entrant, assignment, null, null from members
where contest is not null and assignment in (
    select assignment from members join assignments on id = assignment where contest is null and name != '');
delete from members where contest is null and rowid not in (
    select max(rowid) from members where contest is null group by person, assignment);

create table changes (
    id integer primary key autoincrement, command text not null, assignment integer references assignments,
    made text, file text, site text, inferred integer not null default 0, regroups integer not null default 0,
    no_groups integer not null default 0, groups_from integer references changes on delete set null, fingerprint text,
    replaced_by integer references changes on delete set null
);

create table new_submissions (
    id integer primary key autoincrement, entrant integer references entrants,
    assignment integer not null references assignments, contest integer references contests,
    collected integer not null default 0, version integer, sha256 text not null, files text not null,
    submitted text not null, file text, late integer not null default 0,
    taken_out integer references changes on delete set null, set_aside integer not null default 0,
    unique (entrant, assignment, version)
);
insert into new_submissions select id, entrant, (select id from assignments where name = assignment), contest,
    collected, version, sha256, files, submitted, file, late, null, 0 from submissions;
drop table main.submissions;
alter table new_submissions rename to submissions;

create table new_withdrawals (
    entrant integer not null references entrants, assignment integer not null references assignments,
    contest integer references contests, version integer not null, withdrawn text not null,
    submission integer references submissions on delete set null, change integer references changes on delete cascade,
    sender integer references entrants, last_submission integer
);
insert into new_withdrawals select entrant, (select id from assignments where name = assignment), contest,
    version, withdrawn,
    (select id from submissions where entrant = withdrawals.entrant and version = withdrawals.version
        and assignment = (select id from assignments where name = withdrawals.assignment)),
    null, null, null from withdrawals order by rowid;
drop table main.withdrawals;
alter table new_withdrawals rename to withdrawals;

create table new_refusals (
    entrant integer not null references entrants, assignment integer not null references assignments,
    contest integer references contests, submitted text not null, file text, late integer not null default 0,
    reason text not null, detail text not null
);
insert into new_refusals select entrant, (select id from assignments where name = assignment), contest,
    submitted, file, late, reason, detail from refusals order by rowid;
drop table main.refusals;
alter table new_refusals rename to refusals;

create table hand_ins (
    id integer primary key, change integer not null references changes on delete cascade,
    sender integer references entrants, entrant integer references entrants,
    submission integer references submissions on delete cascade, sha256 text, received text not null, file text,
    late integer not null default 0, attempt text not null default '', anew integer not null default 0,
    reason text, detail text not null default '',
    earlier integer not null default 0
);
create index hand_ins_of_change on hand_ins (change);
create index hand_ins_of_submission on hand_ins (submission);

create table mentions (
    id integer primary key, change integer not null references changes on delete cascade,
    hand_in integer references hand_ins on delete cascade, person integer references people on delete set null,
    said text not null
);
create index mentions_of_hand_in on mentions (hand_in);
create index mentions_of_person on mentions (person);

create table renames (
    change integer not null references changes on delete cascade, entrant integer not null, was text not null,
    runs text not null default '[]', former_entrant integer, former_name text, had_link integer,
    given_to integer references people on delete cascade
);

-- What is there already becomes changes that cannot be undone. Each hand-in is a change of its own.
insert into changes (id, command, assignment)
select id, iif(collected, 'collect', 'submit'), assignment from submissions where contest is null;
insert into hand_ins (change, sender, entrant, submission, sha256, received, file, late, anew)
select id, entrant, entrant, id, sha256, submitted, file, late, 1 from submissions where contest is null order by id;

alter table uploads add column withdrawn_by integer;
alter table uploads add column sender integer references entrants;
alter table uploads add column submission integer references submissions on delete set null;
alter table uploads add column first_version integer;
alter table uploads add column printed text;
alter table uploads add column goes_back integer not null default 0;
alter table uploads add column faults text;
alter table uploads add column checked integer not null default 0;
update uploads set goes_back = size = 0 and file glob 'version [1-9]*';
alter table comparisons add column seed text;
create index uploads_of_submission on uploads (submission);
alter table stages add column totals_before text;
alter table people add column keys text not null default '[]';
alter table people add column on_roster integer not null default 1;
alter table people add column same_as integer references people on delete set null;
update people set keys = (select json_group_array(key) from person_keys where person = people.id);

insert into changes (command) select 'roster' where exists (select 1 from people);
insert into mentions (change, person, said)
select (select max(id) from changes), id, json_object(
    'name', name, 'number', number, 'team', team, 'keys', json(keys), 'listed', json(iif(listed, 'true', 'false')),
    'group', (select group_name from entrants where id = in_group),
    'late', json((select json_group_array(key) from person_keys where person = people.id and late)))
from people order by id;
drop table main.person_keys;

insert into changes (command, assignment, regroups)
select distinct 'roster', assignment, 1 from members where contest is null;
-- An anonymous participant's row comes last, to count for whomever they turn out to be, where they took part.
insert into mentions (change, person, said)
select changes.id, person,
    json_object('name', '', 'group', coalesce((select group_name from entrants where id = members.entrant), ''))
from members join changes using (assignment)
join (select id, entrant, number is null and name glob 'Participant [0-9]*' as masked from people) as own
    on own.id = person
where contest is null and regroups and (not masked or exists (
    select 1 from submissions
    where entrant = coalesce(members.entrant, own.entrant) and assignment = members.assignment))
order by masked;

-- In an anonymous assignment, the named people had only been left in an earlier one's groups.
update mentions set said = json_set(said, '$.group', '')
where change in (
        select changes.id from changes join submissions using (assignment) join people using (entrant)
        where regroups and number is null and name glob 'Participant [0-9]*')
    and not exists (
        select 1 from submissions join entrants on entrants.id = entrant
        where group_name = json_extract(said, '$.group')
            and assignment = (select assignment from changes where id = change));

create temp table old_refusals as
select (select coalesce(max(id), 0) from changes) + rowid as change, * from refusals where contest is null;
insert into changes (id, command, assignment) select change, 'submit', assignment from old_refusals;
insert into hand_ins (change, sender, entrant, received, file, late, reason, detail)
select change, entrant, entrant, submitted, file, late, reason, detail from old_refusals;
drop table old_refusals;

-- A practice's digest is made in a new way, so an open contest plays one more round.
create table new_contests (
    id integer primary key, league text, path text, assignment integer not null references assignments,
    served text, address text, own_bots text not null default '[]', round_wanted integer not null default 0,
    practice integer, practice_digest text, practice_was_quick integer not null default 0, final integer,
    final_in_hand integer, revealed integer not null default 0, settings text, organiser_token text,
    freeze text, seal integer references seals, reopened_hidden integer not null default 0
);
insert into new_contests select id, league, path, (select id from assignments where name = assignment), served,
    address, own_bots, round_wanted, practice, null, 0, final, final_in_hand, revealed, settings, organiser_token,
    null, (select max(id) from seals where contest = contests.id), 0
from contests;
drop table main.contests;
alter table new_contests rename to contests;
alter table contests add column cookie_key text;
update contests set cookie_key = organiser_token;

create table new_seals (
    id integer primary key, league text not null, assignment integer not null references assignments,
    contest integer references contests, secret text not null, opened integer not null default 0,
    spent integer not null default 0, path text, terms text, private_key text, public_key text
);
insert into new_seals select id, league, (select id from assignments where name = assignment), contest,
    secret, opened, seed is not null and coalesce((select max(status = 'finished') from runs where seal = seals.id), 1),
    null, null, null, null
from seals;
drop table main.seals;
alter table new_seals rename to seals;

create table new_runs (
    id integer primary key, league text not null, role text not null, parent integer,
    assignment integer not null references assignments, contest integer references contests, status text, failure text,
    started text not null, finished text, matches integer not null default 0, planned_matches integer,
    decisions integer not null default 0, seconds real not null default 0, seed text not null, trusted integer,
    settings text not null, pruned integer not null default 0, arena_version text,
    excused_seconds real not null default 0, shaky_leads text not null default '[]', seal integer references seals,
    set_aside integer not null default 0, last_change integer
);
insert into new_runs select id, league, role, parent, (select id from assignments where name = assignment),
    contest, status, failure, started, finished, matches, planned_matches, decisions, seconds, seed, trusted,
    settings, pruned, arena_version, excused_seconds, shaky_leads, seal, 0, null from runs;
drop table main.runs;
alter table new_runs rename to runs;

update runs set set_aside = 1 where role = 'final' and not exists (
    select 1 from contests where runs.id in (final, final_in_hand));
update runs set set_aside = 1 where role = 'playoff' and parent in (select id from runs where set_aside);

create index entries_of_submission on entries (submission);
alter table entries add column cannot_win text;
update entries set cannot_win = 'host''s bot'
where not house and submission is null and files is not null
    and run in (select id from runs where role in ('practice', 'final'));
update entries set cannot_win = 'withdrawn'
where exists (
    select 1 from runs, submissions, withdrawals
    where runs.id = entries.run and role in ('practice', 'final') and submissions.id = entries.submission
        and withdrawals.entrant = submissions.entrant and withdrawals.assignment = runs.assignment
        and withdrawals.version >= submissions.version
        and coalesce(withdrawals.contest, runs.contest) = runs.contest);
-- A bot that had been erased could not be a finalist.
update entries set cannot_win = 'withdrawn'
where not house and files is null and status = 'ok' and exists (
    select 1 from runs as playoff where parent = entries.run and role = 'playoff' and not exists (
        select 1 from entries as finalist where finalist.run = playoff.id and finalist.entrant = entries.entrant));

drop view main.named_results;
create view named_results as
select run, league, seats, place, rank, rank_low, rank_high, coalesce(entrants.name, entries.name) as bot,
    entries.status, results.matches, win_share, win_share_low, win_share_high, chips, chips_low, chips_high,
    faults, reason, sha256, raw_win_share, raw_chips, decided, submission, results.bot as number
from results join entries using (run, bot) join runs on runs.id = run left join entrants on entrants.id = entrant;

-- A review keeps its costs and its draws, and has no advice.
update reviews set review = json_array(
    json_extract(review, '$[0]'), json_extract(review, '$[1]'), json_extract(review, '$[2]'),
    json(iif(json_extract(review, '$[4]'), 'true', 'false')), json_extract(review, '$[6]'), json('false'), null,
    json_extract(review, '$[8]'),
    json_array(json_extract(review, '$[3]'), json_extract(review, '$[5]'), json_extract(review, '$[7]')))
where json_type(review) = 'array';
