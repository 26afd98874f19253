-- Fills format 3's tables from those of format 2, which have been renamed old_*. There, a bot was its name.

insert into entrants (name, joined)
select name, name in (select name from old_tokens where joined) from (
    select bot as name from old_people union select name from old_submissions union select name from old_refusals
    union select name from old_tokens union select name from old_uploads
);

insert into people (entrant, name, number, team, listed)
select entrants.id, old.name, old.id, old.team, old.id is not null from old_people as old join entrants on entrants.name = old.bot
order by old.rowid;

insert into person_keys (key, person, late)
select key, people.id, 'late ' || key in (select key from old_person_keys)
from old_person_keys join entrants on entrants.name = bot join people on people.entrant = entrants.id
where key not like 'late %';

insert into links (entrant, hash, issued) select id, hash, issued from old_tokens join entrants using (name);

-- A database held one contest.
insert into contests (id, league, address, round_wanted, final)
select 1,
    (select league from old_runs where round is not null order by id desc),
    (select json_extract(value, '$') from old_contest where key = 'address'),
    exists (select 1 from old_contest where key = 'round wanted'),
    (select id from (select id, round from old_runs where round is not null order by id desc limit 1)
        where round = 'final')
where exists (select 1 from old_contest) or exists (select 1 from old_uploads)
    or exists (select 1 from old_runs where round is not null);

update contests set final_in_hand = final, final = null
where final not in (select id from old_runs where status = 'finished');

insert into uploads (id, contest, entrant, received, file, size, status, reason, detail, version, content)
select old.id, 1, entrants.id, received, file, size, status, reason, detail, version, content
from old_uploads as old join entrants using (name);

-- An upload that changed nothing names the version that was there already, and did not make it.
insert into submissions (entrant, assignment, contest, version, sha256, files, submitted, file, late)
select entrants.id, '',
    (select contest from uploads where entrant = entrants.id and version = old.version and status = 'accepted'
        and detail not like 'unchanged%'),
    version, sha256, files, submitted, file, late
from old_submissions as old join entrants using (name) order by old.rowid;

update submissions set collected = 1 where contest is null and entrant in (select entrant from people);

insert into withdrawals (entrant, assignment, version, withdrawn)
select entrants.id, '', max(version), withdrawn from old_submissions join entrants using (name)
where withdrawn is not null group by name, withdrawn;

insert into refusals (entrant, assignment, contest, submitted, file, late, reason, detail)
select entrants.id, '',
    (select contest from uploads where entrant = entrants.id and status = 'refused'
        and received <= old.submitted and instr(uploads.reason, old.reason) = 1),
    submitted, file, late, reason, detail
from old_refusals as old join entrants using (name);

-- Reviews took no notice of the league's rules, so they are made again.
insert into reviews (contest, submission)
select 1, max(submissions.id) from submissions join entrants on entrants.id = entrant
where exists (select 1 from old_contest where key in ('review: ' || name, 'wants review: ' || name))
group by entrant;

-- Format 1 corrected no luck, and made no deal void.
insert into runs (id, league, role, parent, contest, status, failure, started, matches, planned_matches, decisions,
    seconds, seed, trusted, settings, pruned, arena_version)
select id, league, coalesce(round, iif(remark_of, 'remark', 'league')), remark_of, iif(round is null, null, 1),
    status, failure, started, matches, planned_matches, decisions, seconds, seed, trusted,
    json_insert(settings, '$.correct_luck', json('false'),
        '$.void_deals', json(iif(format = 1 and planned_matches is not null, 'false', 'true'))),
    pruned, arena_version
from old_runs;

update runs set finished = strftime('%Y-%m-%dT%H:%M:%SZ', started, seconds || ' seconds') where status = 'finished';

insert into entries (run, bot, name, house, sha256, files, team, status, reason, resource_use, decisions, processes,
    seconds, played_in, seed)
select old.run, old.bot, old.name, house, old.sha256, files, team,
    coalesce(standing.status, iif(old.reason is not null, 'not entered', iif(retired is null, 'ok', 'disqualified'))),
    coalesce(standing.reason, old.reason, retired),
    footprint, old.decisions, processes, old.seconds, played_in, (select seed from old_runs where id = played_in)
from old_entries as old left join old_standings as standing on (standing.run, standing.bot) = (old.run, old.name);

-- Of versions with the same code, the one that played is the last that had come when the run started.
update entries set submission = (
    select coalesce(max(submissions.id) filter (where submitted <= started), min(submissions.id))
    from submissions join entrants on entrants.id = submissions.entrant join runs on runs.id = entries.run
    where entrants.name = entries.name and submissions.sha256 = entries.sha256
) where not house;

update entries set entrant = coalesce(
    (select entrant from submissions where id = submission),
    (select entrant from people join entrants on entrants.id = people.entrant where entrants.name = entries.name)
) where not house;

update entries set failure = failure_of(reason) where reason is not null;

insert into results
select old.run, seats, entries.bot, place, rank, rank_low, rank_high, matches, win_share, win_share_low,
    win_share_high, chips, chips_low, chips_high, faults, raw_win_share, raw_chips, null
from (
    select rowid as place, run, bot, 0 as seats, rank, rank_low, rank_high, matches, win_share, win_share_low,
        win_share_high, chips, chips_low, chips_high, faults, raw_win_share, raw_chips from old_standings
    union all
    select rowid, run, bot, seats, rank, rank_low, rank_high, matches, win_share, win_share_low,
        win_share_high, chips, chips_low, chips_high, faults, raw_win_share, raw_chips from old_standings_by_seats
) as old join entries on (entries.run, entries.name) = (old.run, old.bot);

update entries set name = null where entrant is not null;

-- A run of format 1 was one stage, in which everyone played all of the league's matches.
insert into stages (run, stage, plan)
select id, 1, json_object(
    'field', json((select json_group_array(bot) from (
        select bot from old_entries where run = old_runs.id and not house and reason is null order by bot))),
    'matches', json((select json_group_object(cast(value as text), json_extract(settings, '$.matches_per_bot'))
        from json_each(settings, '$.seats')))
) from old_runs where format = 1 and planned_matches;

-- It did not count matches among the habits.
insert or ignore into habits (run, bot, habit, key, total)
select run, bot, 'matches', 0, results.matches from results join old_runs on id = run
where format = 1 and seats = 0 and results.matches;

-- It counted every decision that a dead process left unanswered as a death. A run that is resumed must not.
create temp table overcounted as
select run, bot, cause, count from faults join old_runs on id = run
where format = 1 and status is not 'finished' and count > 1
    and cause not in ('exception', 'illegal answer', 'exit', 'standard input');

update faults set count = 1 where (run, bot, cause) in (select run, bot, cause from overcounted);

insert into faults (run, bot, cause, count)
select run, bot, 'unanswered as it died', sum(count - 1) from overcounted group by run, bot;

drop table overcounted;
