-- A database of the first format, with made-up people and simulated play. Never change it.
BEGIN TRANSACTION;
CREATE TABLE accounts (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	password_hash TEXT NOT NULL,
	is_administrator BOOLEAN NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_accounts PRIMARY KEY (id),
	CONSTRAINT uq_accounts_name UNIQUE (name)
);
INSERT INTO "accounts" VALUES(1,'ada','scrypt:32768:8:1$dZ388SaqxIjYKOFv$02097543be3cbca05304aa8510f206308d825382b72d476f8fa5efa462337ef64fa0dc6e412ad2a847c6899a5c0ad3ad60e34c5bb6b4585c613bb151d7adb8ad',1,'2027-01-04 16:09:46.370066');
INSERT INTO "accounts" VALUES(2,'vera','scrypt:32768:8:1$m8EFAJl4loUiLNzi$cb701a40d19d20a5d5e6edc101c7605df36a0ab67aa922e01687e1f984f4bd1b91a79c24768190e78555caa7b98263135f13b71c26a9e9660b7edbd197210057',0,'2027-01-04 16:09:46.631349');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE answers (
	participant_id INTEGER NOT NULL,
	question TEXT NOT NULL,
	moment TEXT NOT NULL,
	kind TEXT NOT NULL,
	answer TEXT,
	received_at DATETIME NOT NULL,
	CONSTRAINT pk_answers PRIMARY KEY (participant_id, question),
	CONSTRAINT fk_answers_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id)
);
INSERT INTO "answers" VALUES(2,'home','after','text','I live on Larkspur Lane','2027-01-04 16:09:46.490933');
INSERT INTO "answers" VALUES(2,'mood','after','scale','-3','2027-01-04 16:09:46.491020');
CREATE TABLE audit_log (
	id INTEGER NOT NULL,
	study_id INTEGER NOT NULL,
	who TEXT NOT NULL,
	what TEXT NOT NULL,
	at DATETIME NOT NULL,
	CONSTRAINT pk_audit_log PRIMARY KEY (id),
	CONSTRAINT fk_audit_log_study_id FOREIGN KEY(study_id) REFERENCES studies (id)
);
INSERT INTO "audit_log" VALUES(1,1,'ada','erased p-vt3mn364jf','2027-01-04 16:09:46.448962');
INSERT INTO "audit_log" VALUES(2,2,'ada','invited a new viewer','2027-01-04 16:09:46.494137');
INSERT INTO "audit_log" VALUES(3,2,'vera','joined as viewer','2027-01-04 16:09:46.633679');
INSERT INTO "audit_log" VALUES(4,2,'ada','invited a new editor','2027-01-04 16:09:46.637312');
CREATE TABLE bonuses (
	participant_id INTEGER NOT NULL,
	list_number INTEGER NOT NULL,
	cents INTEGER NOT NULL,
	listed_at DATETIME NOT NULL,
	CONSTRAINT pk_bonuses PRIMARY KEY (participant_id, list_number),
	CONSTRAINT fk_bonuses_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id)
);
INSERT INTO "bonuses" VALUES(2,1,50,'2027-01-04 16:09:46.491086');
CREATE TABLE events (
	participant_id INTEGER NOT NULL,
	stream_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	type TEXT NOT NULL,
	trial INTEGER,
	play_ms DOUBLE NOT NULL,
	detail TEXT,
	set_aside TEXT,
	received_at DATETIME NOT NULL,
	CONSTRAINT pk_events PRIMARY KEY (participant_id, stream_id, number),
	CONSTRAINT fk_events_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id)
)
 WITHOUT ROWID

;
INSERT INTO "events" VALUES(2,1,0,'page_load',NULL,0.0,NULL,NULL,'2027-01-04 16:09:46.462630');
INSERT INTO "events" VALUES(2,1,1,'session_start',NULL,100.0,'{"day": "2030-01-01"}',NULL,'2027-01-04 16:09:46.488266');
INSERT INTO "events" VALUES(2,1,2,'trial_start',1,200.0,'{"start": "CG_B", "goal": "_GBC"}',NULL,'2027-01-04 16:09:46.488266');
INSERT INTO "events" VALUES(3,2,0,'page_load',NULL,0.0,NULL,NULL,'2027-01-04 16:09:46.765367');
INSERT INTO "events" VALUES(3,2,1,'session_start',NULL,100.0,'{"day": "2030-01-01"}',NULL,'2027-01-04 16:09:46.772609');
INSERT INTO "events" VALUES(3,2,2,'trial_start',1,200.0,'{"start": "h8", "goal": "g10"}',NULL,'2027-01-04 16:09:46.772609');
INSERT INTO "events" VALUES(3,2,4,'trial_start',2,400.0,'{"start": "h8", "goal": "k4"}',NULL,'2027-01-04 16:09:46.772609');
INSERT INTO "events" VALUES(3,2,8,'trial_start',3,800.0,'{"start": "h8", "goal": "l9"}',NULL,'2027-01-04 16:09:46.772609');
INSERT INTO "events" VALUES(3,2,12,'session_end',NULL,1200.0,'{"reason": "completed"}',NULL,'2027-01-04 16:09:46.772609');
INSERT INTO "events" VALUES(4,3,0,'page_load',NULL,0.0,NULL,NULL,'2027-01-04 16:09:47.475434');
INSERT INTO "events" VALUES(4,3,1,'session_start',NULL,100.0,'{"day": "2030-01-01"}',NULL,'2027-01-04 16:09:47.481530');
INSERT INTO "events" VALUES(4,3,2,'trial_start',1,200.0,'{"start": "h8", "goal": "j9"}',NULL,'2027-01-04 16:09:47.481530');
INSERT INTO "events" VALUES(4,3,4,'trial_start',2,400.0,'{"start": "h8", "goal": "d11"}',NULL,'2027-01-04 16:09:47.481530');
INSERT INTO "events" VALUES(5,4,0,'page_load',NULL,0.0,NULL,NULL,'2027-01-04 16:09:47.546098');
INSERT INTO "events" VALUES(5,4,1,'session_start',NULL,0.0,'{"day": "2000-01-01"}',NULL,'2027-01-04 16:09:47.553579');
INSERT INTO "events" VALUES(5,4,2,'trial_start',1,1500.0,'{"start": "B_GC", "goal": "_GBC"}',NULL,'2027-01-04 16:09:47.553579');
INSERT INTO "events" VALUES(5,4,5,'trial_start',2,15700.8,'{"start": "CG_B", "goal": "_GBC"}',NULL,'2027-01-04 16:09:47.553579');
CREATE TABLE failed_attempts (
	id INTEGER NOT NULL,
	subject TEXT NOT NULL,
	failed_at DATETIME NOT NULL,
	CONSTRAINT pk_failed_attempts PRIMARY KEY (id)
);
INSERT INTO "failed_attempts" VALUES(1,'6382b3cc881412b77bfcaeed026001c00d9e3025e66c20f6e7e92f079851462a','2027-01-04 16:09:46.643492');
CREATE TABLE fits (
	participant_id INTEGER NOT NULL,
	model TEXT NOT NULL,
	method TEXT NOT NULL,
	n_moves INTEGER NOT NULL,
	loglik DOUBLE NOT NULL,
	aic DOUBLE NOT NULL,
	bic DOUBLE NOT NULL,
	parameters TEXT NOT NULL,
	version TEXT NOT NULL,
	fitted_at DATETIME NOT NULL,
	CONSTRAINT pk_fits PRIMARY KEY (participant_id, model),
	CONSTRAINT fk_fits_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id)
);
CREATE TABLE identities (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	study_id INTEGER NOT NULL,
	participant_id INTEGER,
	source TEXT NOT NULL,
	lookup TEXT NOT NULL,
	recruitment_id TEXT,
	recruitment_detail TEXT,
	name TEXT,
	class_name TEXT,
	class_number INTEGER,
	card_code TEXT,
	guardian_consent BOOLEAN,
	CONSTRAINT fk_identities_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id),
	CONSTRAINT fk_identities_study_id FOREIGN KEY(study_id) REFERENCES studies (id),
	CONSTRAINT uq_identities_card_code UNIQUE (card_code),
	CONSTRAINT uq_identities_participant_id UNIQUE (participant_id),
	CONSTRAINT uq_identities_study_id_source_lookup UNIQUE (study_id, source, lookup)
);
INSERT INTO "identities" VALUES(2,1,2,'classroom','zoë quillfeather','007','{"session": "kestrel"}','Zoë Quillfeather','Otters 4b',NULL,'CARDKQ7M2X',NULL);
CREATE TABLE invitations (
	token_digest TEXT NOT NULL,
	expires_at DATETIME NOT NULL,
	study_id INTEGER,
	role TEXT,
	CONSTRAINT pk_invitations PRIMARY KEY (token_digest),
	CONSTRAINT fk_invitations_study_id FOREIGN KEY(study_id) REFERENCES studies (id)
);
INSERT INTO "invitations" VALUES('ce6756e1e660e894eeee8c780ff50db768e7f526bb383079659a6a9f31386467','2027-01-11 16:09:46.637103',2,'editor');
CREATE TABLE jobs (
	id TEXT NOT NULL,
	study_id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	bots BOOLEAN NOT NULL,
	identified BOOLEAN NOT NULL,
	method TEXT,
	scores BLOB,
	n_bots INTEGER,
	participant_id INTEGER,
	who TEXT NOT NULL,
	requested_at DATETIME NOT NULL,
	status TEXT NOT NULL,
	attempt TEXT,
	touched_at DATETIME NOT NULL,
	n_bytes BIGINT,
	problem TEXT,
	progress TEXT,
	basis TEXT,
	version TEXT,
	CONSTRAINT pk_jobs PRIMARY KEY (id),
	CONSTRAINT fk_jobs_study_id FOREIGN KEY(study_id) REFERENCES studies (id)
);
INSERT INTO "jobs" VALUES('PCDOampQj3-z3Ni3m5FGQ62Ah9q-yN-Z',2,'twins',0,0,NULL,NULL,NULL,NULL,'the worker','2027-01-04 16:09:46.785415','done','0Lo71_JjYom9VWSkyXGpR6jjVHhptc3-','2027-01-04 16:09:47.465909',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE memberships (
	study_id INTEGER NOT NULL,
	account_id INTEGER NOT NULL,
	role TEXT NOT NULL,
	CONSTRAINT pk_memberships PRIMARY KEY (study_id, account_id),
	CONSTRAINT fk_memberships_account_id FOREIGN KEY(account_id) REFERENCES accounts (id),
	CONSTRAINT fk_memberships_study_id FOREIGN KEY(study_id) REFERENCES studies (id)
);
INSERT INTO "memberships" VALUES(2,2,'viewer');
CREATE TABLE moves (
	participant_id INTEGER NOT NULL,
	trial INTEGER NOT NULL,
	move INTEGER NOT NULL,
	state_before TEXT NOT NULL,
	action TEXT NOT NULL,
	state_after TEXT NOT NULL,
	time_ms DOUBLE,
	pickup_ms DOUBLE,
	stream_id INTEGER,
	number INTEGER,
	received_at DATETIME NOT NULL,
	CONSTRAINT pk_moves PRIMARY KEY (participant_id, trial, move),
	CONSTRAINT fk_moves_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id)
)
 WITHOUT ROWID

;
INSERT INTO "moves" VALUES(2,1,1,'CG_B','B','CGB_',100.0,NULL,1,3,'2027-01-04 16:09:46.488266');
INSERT INTO "moves" VALUES(2,1,2,'CGB_','C','_GBC',200.0,NULL,1,4,'2027-01-04 16:09:46.488266');
INSERT INTO "moves" VALUES(3,1,1,'h8','L','g10',100.0,NULL,2,3,'2027-01-04 16:09:46.772609');
INSERT INTO "moves" VALUES(3,2,1,'h8','D','g6',100.0,NULL,2,5,'2027-01-04 16:09:46.772609');
INSERT INTO "moves" VALUES(3,2,2,'g6','H','i5',200.0,NULL,2,6,'2027-01-04 16:09:46.772609');
INSERT INTO "moves" VALUES(3,2,3,'i5','H','k4',300.0,NULL,2,7,'2027-01-04 16:09:46.772609');
INSERT INTO "moves" VALUES(3,3,1,'h8','S','i6',100.0,NULL,2,9,'2027-01-04 16:09:46.772609');
INSERT INTO "moves" VALUES(3,3,2,'i6','F','j8',200.0,NULL,2,10,'2027-01-04 16:09:46.772609');
INSERT INTO "moves" VALUES(3,3,3,'j8','J','l9',300.0,NULL,2,11,'2027-01-04 16:09:46.772609');
INSERT INTO "moves" VALUES(4,1,1,'h8','S','j9',100.0,NULL,3,3,'2027-01-04 16:09:47.481530');
INSERT INTO "moves" VALUES(4,2,1,'h8','H','g10',100.0,NULL,3,5,'2027-01-04 16:09:47.481530');
INSERT INTO "moves" VALUES(5,1,1,'B_GC','G','BG_C',10435.9,NULL,4,3,'2027-01-04 16:09:47.553579');
INSERT INTO "moves" VALUES(5,1,2,'BG_C','B','_GBC',12700.8,NULL,4,4,'2027-01-04 16:09:47.553579');
INSERT INTO "moves" VALUES(5,2,1,'CG_B','B','CGB_',2265.1,NULL,4,6,'2027-01-04 16:09:47.553579');
INSERT INTO "moves" VALUES(5,2,2,'CGB_','C','_GBC',5688.0,NULL,4,7,'2027-01-04 16:09:47.553579');
CREATE TABLE participants (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	study_id INTEGER NOT NULL,
	pseudonym TEXT NOT NULL,
	"key" TEXT NOT NULL,
	source TEXT NOT NULL,
	condition TEXT NOT NULL,
	seed BIGINT,
	key_mapping TEXT,
	is_bot BOOLEAN NOT NULL,
	bot_model TEXT,
	bot_parameters TEXT,
	class_number INTEGER,
	excluded BOOLEAN NOT NULL,
	exclusion_reason TEXT,
	note TEXT,
	consented_at DATETIME,
	consent_text TEXT,
	started_at DATETIME NOT NULL,
	stream_id INTEGER,
	position TEXT NOT NULL,
	status TEXT NOT NULL,
	session INTEGER NOT NULL,
	phase INTEGER,
	n_trials INTEGER NOT NULL,
	n_optimal INTEGER NOT NULL,
	n_moves INTEGER NOT NULL,
	points INTEGER,
	is_hidden BOOLEAN NOT NULL,
	failures_in_a_row INTEGER NOT NULL,
	n_hasty_moves INTEGER NOT NULL,
	last_seen_at DATETIME NOT NULL,
	CONSTRAINT fk_participants_study_id FOREIGN KEY(study_id) REFERENCES studies (id),
	CONSTRAINT uq_participants_key UNIQUE ("key"),
	CONSTRAINT uq_participants_study_id_pseudonym UNIQUE (study_id, pseudonym)
);
INSERT INTO "participants" VALUES(2,1,'p-f48k78v3md','6fXJnsFUji2ol4ZPdoC27BCGr_DaB86p','link','standard',25175495075045,NULL,0,NULL,NULL,2,0,'Her brother helped','=1+1','2027-01-04 16:09:46.489967','I agree.','2027-01-04 16:09:46.459029',1,'{"stage":[1,0,1],"trial":2,"state":null,"trial_moves":0,"trial_onset_ms":200.0,"interrupted":false,"session":1,"in_session":true,"session_onset_ms":100.0,"day":"2030-01-01","acted_ms":400.0,"clock_ms":400.0,"finished":false,"phase":1,"n_optimal":1,"n_moves":2,"points":null,"withdrawn":false,"bell_rung":false,"is_hidden":false,"may_move":true,"failures_in_a_row":0,"n_hasty_moves":0}','playing',1,1,1,1,2,NULL,0,0,0,'2027-01-04 16:09:46.488266');
INSERT INTO "participants" VALUES(3,2,'p-2rzqgj58sx','Ouf0DWGQzYBKfr-EQ5MjSCKitIUCDESm','link','mapping',144256426794346,'A:-2,-1 S:+1,-2 D:-1,-2 F:+1,+2 H:+2,-1 J:+2,+1 K:-2,+1 L:-1,+2',0,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,'2027-01-04 16:09:46.761923',2,'{"stage":[],"trial":4,"state":null,"trial_moves":0,"trial_onset_ms":800.0,"interrupted":false,"session":1,"in_session":false,"session_onset_ms":100.0,"day":"2030-01-01","acted_ms":1200.0,"clock_ms":1200.0,"finished":true,"phase":2,"n_optimal":3,"n_moves":7,"points":300,"withdrawn":false,"bell_rung":false,"is_hidden":false,"may_move":false,"failures_in_a_row":0,"n_hasty_moves":0}','finished',1,2,3,3,7,300,0,0,0,'2027-01-04 16:09:46.772609');
INSERT INTO "participants" VALUES(4,2,'p-rccd77b2bt','DQJtVIcYFO2xzR1AActLzmMf_X82gcR4','link','mapping',101346824796718,'A:-2,+1 S:+2,+1 D:-1,-2 F:+2,-1 H:-1,+2 J:+1,-2 K:-2,-1 L:+1,+2',0,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,'2027-01-04 16:09:47.471834',3,'{"stage":[],"trial":2,"state":"g10","trial_moves":1,"trial_onset_ms":400.0,"interrupted":false,"session":1,"in_session":true,"session_onset_ms":100.0,"day":"2030-01-01","acted_ms":500.0,"clock_ms":500.0,"finished":false,"phase":2,"n_optimal":1,"n_moves":2,"points":100,"withdrawn":false,"bell_rung":false,"is_hidden":false,"may_move":true,"failures_in_a_row":0,"n_hasty_moves":0}','playing',1,2,2,1,2,100,0,0,0,'2027-01-04 16:09:47.481530');
INSERT INTO "participants" VALUES(5,1,'bot-gkxcq24bvq','mGUobjbW60N_GOa7AGu4c1ZMTWc64Tkv','bot','standard',58673629108837,NULL,1,'h2','{"beta": 8.305219439528836, "gamma": 0.4860508338107453, "eta": 0.5473328713128182, "nr": 0.5254612007140413}',NULL,0,NULL,NULL,NULL,NULL,'2027-01-04 16:09:47.541802',4,'{"stage":[1,0,2],"trial":3,"state":null,"trial_moves":0,"trial_onset_ms":15700.8,"interrupted":false,"session":1,"in_session":true,"session_onset_ms":0.0,"day":"2000-01-01","acted_ms":21388.8,"clock_ms":21388.8,"finished":false,"phase":1,"n_optimal":2,"n_moves":4,"points":null,"withdrawn":false,"bell_rung":false,"is_hidden":false,"may_move":true,"failures_in_a_row":0,"n_hasty_moves":0}','playing',1,1,2,2,4,NULL,0,0,0,'2027-01-04 16:09:47.553579');
CREATE TABLE sessions (
	participant_id INTEGER NOT NULL,
	session INTEGER NOT NULL,
	day TEXT NOT NULL,
	started_at DATETIME NOT NULL,
	ended_at DATETIME,
	duration_ms DOUBLE,
	end_reason TEXT,
	CONSTRAINT pk_sessions PRIMARY KEY (participant_id, session),
	CONSTRAINT fk_sessions_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id)
);
INSERT INTO "sessions" VALUES(2,1,'2030-01-01','2027-01-04 16:09:46.488266',NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(3,1,'2030-01-01','2027-01-04 16:09:46.772609','2027-01-04 16:09:46.772609',1100.0,'completed');
INSERT INTO "sessions" VALUES(4,1,'2030-01-01','2027-01-04 16:09:47.481530',NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(5,1,'2000-01-01','2027-01-04 16:09:47.553579',NULL,NULL,NULL);
CREATE TABLE streams (
	id INTEGER NOT NULL,
	token_digest TEXT NOT NULL,
	participant_id INTEGER NOT NULL,
	replayed INTEGER NOT NULL,
	CONSTRAINT pk_streams PRIMARY KEY (id),
	CONSTRAINT fk_streams_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id),
	CONSTRAINT uq_streams_token_digest UNIQUE (token_digest)
);
INSERT INTO "streams" VALUES(1,'e815ce30fd455fa1351008369881654a8185cf856c4bd967f0ece8a6ede31242',2,4);
INSERT INTO "streams" VALUES(2,'c1583a8e3844a053d4f014fcc83accbd10e841792db13149bfdd8d7218bb0b86',3,12);
INSERT INTO "streams" VALUES(3,'7187d507b0d8b7d29d6d6d4e211feafb116385deea16b0f62c4fe1b63754e0f2',4,5);
INSERT INTO "streams" VALUES(4,'27d736276b9587575fc5f3a2bb304bc7223e91ccd46f4b5c26d97edb0c1783ec',5,7);
CREATE TABLE studies (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	lookup_name TEXT NOT NULL,
	title TEXT NOT NULL,
	task TEXT NOT NULL,
	task_version INTEGER NOT NULL,
	settings TEXT NOT NULL,
	around_play TEXT NOT NULL,
	status TEXT NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_studies PRIMARY KEY (id),
	CONSTRAINT uq_studies_lookup_name UNIQUE (lookup_name)
);
INSERT INTO "studies" VALUES(1,'trees','trees','','dcm',1,'{"feedback_seconds":1.0,"gap_seconds":0.5,"compare_with":"","sessions":2,"session_minutes":15.0,"one_session_a_day":true,"first_phase":1,"min_distance":2,"max_distance":7,"wins_per_step":3,"phase_1_move_limit":49,"checkpoints":6,"wins_per_checkpoint":3,"minimum_shown_in":[1,2,3],"shuffle_houses":false}','{"texts": {"consent": "", "instructions": "", "debrief": ""}, "questions": [], "recruitment": {"sources": ["link"], "target": 0, "abandoned_after_minutes": 60, "turn_away": [], "prolific_finished_code": "", "prolific_declined_code": "", "prolific_no_keyboard_code": "", "prolific_id_parameter": "PROLIFIC_PID", "prolific_study_parameter": "STUDY_ID", "prolific_session_parameter": "SESSION_ID", "bonus_rate": 0, "bonus_cap": 5, "sona_credit_url": ""}}','open','2027-01-04 16:09:46.375651');
INSERT INTO "studies" VALUES(2,'study','study','','knight',1,'{"feedback_seconds":1.0,"gap_seconds":0.5,"compare_with":"","conditions":["mapping"],"trials":3,"first_block_trials":1,"time_limit_minutes":120.0,"deadline_seconds":10.0,"max_points":100,"points_per_extra_move":5,"grid_size":15,"start":"h8","target_distance":3,"mapping_distance":1,"target_count":20,"target_seed":1,"targets":["c12","c8","d11","d3","e12","f11","f3","g8","h11","j11","j5","k14","k2","k4","k6","l5","l7","l9","m12","m8"]}','{"texts": {"consent": "", "instructions": "", "debrief": ""}, "questions": [], "recruitment": {"sources": ["link"], "target": 0, "abandoned_after_minutes": 60, "turn_away": [], "prolific_finished_code": "", "prolific_declined_code": "", "prolific_no_keyboard_code": "", "prolific_id_parameter": "PROLIFIC_PID", "prolific_study_parameter": "STUDY_ID", "prolific_session_parameter": "SESSION_ID", "bonus_rate": 0, "bonus_cap": 5, "sona_credit_url": ""}}','open','2027-01-04 16:09:46.379665');
CREATE TABLE tombstones (
	digest TEXT NOT NULL,
	CONSTRAINT pk_tombstones PRIMARY KEY (digest)
);
INSERT INTO "tombstones" VALUES('2bb5ed7997ac4f9c6850de52944c4aaa0b98310e22f14b57976a2d653b938ed3');
INSERT INTO "tombstones" VALUES('6a692e643f8ef53260dafb5c643ebd6b895ce00e575196c96098d75711421120');
INSERT INTO "tombstones" VALUES('dc892daf0b72b214a04d3d71141ca5f3858d09ed8f0825b36d229f60166479db');
CREATE TABLE trials (
	participant_id INTEGER NOT NULL,
	trial INTEGER NOT NULL,
	session INTEGER,
	phase INTEGER,
	start TEXT,
	goal TEXT,
	distance INTEGER,
	controls TEXT,
	move_limit INTEGER,
	deadline_ms DOUBLE,
	minimum_shown BOOLEAN,
	onset_ms DOUBLE,
	n_moves INTEGER NOT NULL,
	outcome TEXT NOT NULL,
	points INTEGER,
	interrupted BOOLEAN NOT NULL,
	duration_ms DOUBLE,
	CONSTRAINT pk_trials PRIMARY KEY (participant_id, trial),
	CONSTRAINT fk_trials_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id)
)
 WITHOUT ROWID

;
INSERT INTO "trials" VALUES(2,1,1,1,'CG_B','_GBC',2,'drag',49,NULL,1,200.0,2,'optimal',NULL,0,200.0);
INSERT INTO "trials" VALUES(3,1,1,1,'h8','g10',1,'keys',NULL,10000.0,0,200.0,1,'optimal',100,0,100.0);
INSERT INTO "trials" VALUES(3,2,1,2,'h8','k4',3,'keys',NULL,10000.0,0,400.0,3,'optimal',100,0,300.0);
INSERT INTO "trials" VALUES(3,3,1,2,'h8','l9',3,'keys',NULL,10000.0,0,800.0,3,'optimal',100,0,300.0);
INSERT INTO "trials" VALUES(4,1,1,1,'h8','j9',1,'keys',NULL,10000.0,0,200.0,1,'optimal',100,0,100.0);
INSERT INTO "trials" VALUES(4,2,1,2,'h8','d11',3,'keys',NULL,10000.0,0,400.0,1,'unfinished',NULL,0,NULL);
INSERT INTO "trials" VALUES(5,1,1,1,'B_GC','_GBC',2,'drag',49,NULL,1,1500.0,2,'optimal',NULL,0,12700.8);
INSERT INTO "trials" VALUES(5,2,1,1,'CG_B','_GBC',2,'drag',49,NULL,1,15700.8,2,'optimal',NULL,0,5688.0);
CREATE TABLE twins (
	participant_id INTEGER NOT NULL,
	n_moves INTEGER NOT NULL,
	version TEXT NOT NULL,
	fitted_at DATETIME NOT NULL,
	problem TEXT,
	result TEXT,
	CONSTRAINT pk_twins PRIMARY KEY (participant_id),
	CONSTRAINT fk_twins_participant_id FOREIGN KEY(participant_id) REFERENCES participants (id)
);
INSERT INTO "twins" VALUES(3,7,'0.1.0','2027-01-04 16:09:47.463570','Too few moves: a fit needs 10 moves, and has 7.',NULL);
CREATE INDEX ix_failed_attempts_subject ON failed_attempts (subject);
CREATE INDEX ix_audit_log_study_id ON audit_log (study_id);
CREATE INDEX ix_participants_study_id_source_condition ON participants (study_id, source, condition);
CREATE INDEX ix_streams_participant_id ON streams (participant_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('participants',5);
INSERT INTO "sqlite_sequence" VALUES('identities',2);
COMMIT;
