-- A workspace as format 1 wrote it, made from sample_data/. Do not change it.
PRAGMA application_id = 1937337971;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE annotation (
    corpus INTEGER NOT NULL REFERENCES corpus,
    annotator TEXT NOT NULL,
    number INTEGER NOT NULL,
    revision INTEGER NOT NULL,  -- the current one; the other columns are copied from it
    last INTEGER NOT NULL,
    status TEXT NOT NULL,
    text TEXT,
    note TEXT,
    PRIMARY KEY (corpus, annotator, number)
) WITHOUT ROWID;
INSERT INTO "annotation" VALUES(1,'ann',1,0,1,'accepted',NULL,NULL);
INSERT INTO "annotation" VALUES(1,'me',1,3,1,'accepted','The engine problem delayed us.','');
INSERT INTO "annotation" VALUES(1,'me',2,8,2,'flagged','Mia baked and sold bread.','Who sold it?');
INSERT INTO "annotation" VALUES(1,'me',3,10,4,'in progress','A letter arrived today from the bank. Mia washed, peeled and sliced apples today.','');
INSERT INTO "annotation" VALUES(3,'me',1,0,1,'accepted',NULL,NULL);
CREATE TABLE corpus (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    layers TEXT NOT NULL,  -- syntax, roles or both
    single_root INTEGER NOT NULL,
    scored_by TEXT NOT NULL DEFAULT ''  -- the model behind sentence.confidence
);
INSERT INTO "corpus" VALUES(1,'examples','both',1,'bundled');
INSERT INTO "corpus" VALUES(3,'figure1','both',1,'');
CREATE TABLE imported (
    corpus INTEGER NOT NULL REFERENCES corpus,
    number INTEGER NOT NULL,
    annotator TEXT NOT NULL,  -- empty for a draft that everyone starts from
    is_gold INTEGER NOT NULL,
    status TEXT NOT NULL,  -- that it starts with
    format TEXT NOT NULL,
    conll TEXT NOT NULL,
    PRIMARY KEY (corpus, number, annotator)
);
INSERT INTO "imported" VALUES(1,1,'',0,'new','conllu','# sent_id = self-arc
# text = The engine problem delayed us.
# note = A self arc, as in the paper''s Figure 2: “problem” fills a role of its own, which takes M-SELF.
1	The	the	DET	DT	_	3	det	_	_	_	_	_
2	engine	engine	NOUN	NN	_	3	compound	_	_	_	ARG1	_
3	problem	problem	NOUN	NN	_	4	nsubj	_	_	problem.01	ARG2	ARG0
4	delayed	delay	VERB	VBD	_	0	root	_	_	delay.01	_	V
5	us	we	PRON	PRP	_	4	obj	_	SpaceAfter=No	_	_	ARG1
6	.	.	PUNCT	.	_	4	punct	_	_	_	_	_

');
INSERT INTO "imported" VALUES(1,2,'',0,'new','conllu','# sent_id = swap
# text = Mia baked and sold bread.
# note = Crossing roles: “sold” needs “Mia”, which lies under “baked” on M, so it takes M-SWAP.
1	Mia	Mia	PROPN	NNP	_	2	nsubj	_	_	_	ARG0	ARG0
2	baked	bake	VERB	VBD	_	0	root	_	_	bake.01	V	_
3	and	and	CCONJ	CC	_	4	cc	_	_	_	_	_
4	sold	sell	VERB	VBD	_	2	conj	_	_	sell.01	_	V
5	bread	bread	NOUN	NN	_	2	obj	_	SpaceAfter=No	_	ARG1	ARG1
6	.	.	PUNCT	.	_	2	punct	_	_	_	_	_

');
INSERT INTO "imported" VALUES(1,3,'',0,'new','conllu','# sent_id = non-projective
# text = A letter arrived today from the bank.
# note = A non-projective tree: the arc from “letter” to “bank” is lifted, and restored in the last step.
1	A	a	DET	DT	_	2	det	_	_	_	_
2	letter	letter	NOUN	NN	_	3	nsubj	_	_	_	ARG1
3	arrived	arrive	VERB	VBD	_	0	root	_	_	arrive.01	V
4	today	today	NOUN	NN	_	3	obl:tmod	_	_	_	ARGM-TMP
5	from	from	ADP	IN	_	7	case	_	_	_	_
6	the	the	DET	DT	_	7	det	_	_	_	_
7	bank	bank	NOUN	NN	_	2	nmod	_	SpaceAfter=No	_	_
8	.	.	PUNCT	.	_	3	punct	_	_	_	_

');
INSERT INTO "imported" VALUES(1,4,'',0,'new','conllu','# sent_id = underivable
# text = Mia washed, peeled and sliced apples today.
# note = An underivable role graph: M-SWAP cannot reach all three verbs. The complete set''s M-FETCH can.
1	Mia	Mia	PROPN	NNP	_	2	nsubj	_	_	_	ARG0	ARG0	ARG0
2	washed	wash	VERB	VBD	_	0	root	_	SpaceAfter=No	wash.01	V	_	_
3	,	,	PUNCT	,	_	4	punct	_	_	_	_	_	_
4	peeled	peel	VERB	VBD	_	2	conj	_	_	peel.01	_	V	_
5	and	and	CCONJ	CC	_	6	cc	_	_	_	_	_	_
6	sliced	slice	VERB	VBD	_	2	conj	_	_	slice.01	_	_	V
7	apples	apple	NOUN	NNS	_	2	obj	_	_	_	ARG1	ARG1	ARG1
8	today	today	NOUN	NN	_	2	obl:tmod	_	SpaceAfter=No	_	ARGM-TMP	ARGM-TMP	ARGM-TMP
9	.	.	PUNCT	.	_	2	punct	_	_	_	_	_	_

');
INSERT INTO "imported" VALUES(1,5,'',0,'new','conllu','# sent_id = bad
1	too	short

');
INSERT INTO "imported" VALUES(1,1,'ann',1,'accepted','conllu','# sent_id = self-arc
# text = The engine problem delayed us.
# note = A self arc, as in the paper''s Figure 2: “problem” fills a role of its own, which takes M-SELF.
1	The	the	DET	DT	_	3	det	_	_	_	_	_
2	engine	engine	NOUN	NN	_	3	compound	_	_	_	ARG1	_
3	problem	problem	NOUN	NN	_	4	nsubj	_	_	problem.01	ARG2	ARG0
4	delayed	delay	VERB	VBD	_	0	root	_	_	delay.01	_	V
5	us	we	PRON	PRP	_	4	obj	_	SpaceAfter=No	_	_	ARG1
6	.	.	PUNCT	.	_	4	punct	_	_	_	_	_

');
INSERT INTO "imported" VALUES(3,1,'me',1,'accepted','conll09','1	all	all	_	DT	_	_	_	2	_	sbj	_	_	_	A1	A1
2	are	be	_	VBP	_	_	_	0	_	root	_	_	_	_	_
3	expected	expect	_	VBN	_	_	_	2	_	vc	_	Y	expect.01	_	_
4	to	to	_	TO	_	_	_	3	_	oprd	_	_	_	C-A1	_
5	reopen	reopen	_	VB	_	_	_	4	_	im	_	Y	reopen.01	_	_
6	soon	soon	_	RB	_	_	_	5	_	tmp	_	_	_	_	AM-TMP

');
CREATE TABLE revision (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- 0 stands for the import
    corpus INTEGER NOT NULL REFERENCES corpus,
    annotator TEXT NOT NULL,
    number INTEGER NOT NULL,
    last INTEGER NOT NULL,  -- the last sentence that is joined to this one
    undo INTEGER,  -- the revisions that undo and redo bring back
    redo INTEGER,
    edit TEXT UNIQUE,  -- an edit that is sent twice is made once
    parts TEXT  -- JSON, or null for the import
);
INSERT INTO "revision" VALUES(1,1,'me',1,1,0,NULL,NULL,'[{"given": {"format": "conllu", "text": "# sent_id = self-arc\n# text = The engine problem delayed us.\n# note = A self arc, as in the paper''s Figure 2: \u201cproblem\u201d fills a role of its own, which takes M-SELF.\n1\tThe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\t_\t_\t_\n2\tengine\tengine\tNOUN\tNN\t_\t3\tcompound\t_\t_\t_\tARG1\t_\n3\tproblem\tproblem\tNOUN\tNN\t_\t4\tnsubj\t_\t_\tproblem.01\tARG2\tARG0\n4\tdelayed\tdelay\tVERB\tVBD\t_\t0\troot\t_\t_\tdelay.01\t_\tV\n5\tus\twe\tPRON\tPRP\t_\t4\tobj\t_\tSpaceAfter=No\t_\t_\tARG1\n6\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_\t_\t_\t_\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = self-arc\n# text = The engine problem delayed us.\n# note = A self arc, as in the paper''s Figure 2: \u201cproblem\u201d fills a role of its own, which takes M-SELF.\n1\tThe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\t_\t_\t_\n2\tengine\tengine\tNOUN\tNN\t_\t3\tnmod\t_\t_\t_\tARG1\t_\n3\tproblem\tproblem\tNOUN\tNN\t_\t4\tnsubj\t_\t_\tproblem.01\tARG2\tARG0\n4\tdelayed\tdelay\tVERB\tVBD\t_\t0\troot\t_\t_\tdelay.01\t_\tV\n5\tus\twe\tPRON\tPRP\t_\t4\tobj\t_\tSpaceAfter=No\t_\t_\tARG1\n6\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_\t_\t_\t_\n\n"}, "pins": [["dependency", 3, 2, "nmod", true]], "locked_layers": [], "locked_words": [], "actions": [], "status": "in progress", "note": ""}]');
INSERT INTO "revision" VALUES(2,1,'me',1,1,1,NULL,NULL,'[{"given": {"format": "conllu", "text": "# sent_id = self-arc\n# text = The engine problem delayed us.\n# note = A self arc, as in the paper''s Figure 2: \u201cproblem\u201d fills a role of its own, which takes M-SELF.\n1\tThe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\t_\t_\t_\n2\tengine\tengine\tNOUN\tNN\t_\t3\tcompound\t_\t_\t_\tARG1\t_\n3\tproblem\tproblem\tNOUN\tNN\t_\t4\tnsubj\t_\t_\tproblem.01\tARG2\tARG0\n4\tdelayed\tdelay\tVERB\tVBD\t_\t0\troot\t_\t_\tdelay.01\t_\tV\n5\tus\twe\tPRON\tPRP\t_\t4\tobj\t_\tSpaceAfter=No\t_\t_\tARG1\n6\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_\t_\t_\t_\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = self-arc\n# text = The engine problem delayed us.\n# note = A self arc, as in the paper''s Figure 2: \u201cproblem\u201d fills a role of its own, which takes M-SELF.\n1\tThe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\t_\t_\t_\n2\tengine\tengine\tNOUN\tNN\t_\t3\tnmod\t_\t_\t_\t_\t_\n3\tproblem\tproblem\tNOUN\tNN\t_\t4\tnsubj\t_\t_\tproblem.01\tARG2\tARG0\n4\tdelayed\tdelay\tVERB\tVBD\t_\t0\troot\t_\t_\tdelay.01\t_\tV\n5\tus\twe\tPRON\tPRP\t_\t4\tobj\t_\tSpaceAfter=No\t_\t_\tARG1\n6\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_\t_\t_\t_\n\n"}, "pins": [["dependency", 3, 2, "nmod", true], ["role", 3, 2, "", false]], "locked_layers": [], "locked_words": [], "actions": [], "status": "in progress", "note": ""}]');
INSERT INTO "revision" VALUES(3,1,'me',1,1,2,NULL,NULL,'[{"given": {"format": "conllu", "text": "# sent_id = self-arc\n# text = The engine problem delayed us.\n# note = A self arc, as in the paper''s Figure 2: \u201cproblem\u201d fills a role of its own, which takes M-SELF.\n1\tThe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\t_\t_\t_\n2\tengine\tengine\tNOUN\tNN\t_\t3\tcompound\t_\t_\t_\tARG1\t_\n3\tproblem\tproblem\tNOUN\tNN\t_\t4\tnsubj\t_\t_\tproblem.01\tARG2\tARG0\n4\tdelayed\tdelay\tVERB\tVBD\t_\t0\troot\t_\t_\tdelay.01\t_\tV\n5\tus\twe\tPRON\tPRP\t_\t4\tobj\t_\tSpaceAfter=No\t_\t_\tARG1\n6\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_\t_\t_\t_\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = self-arc\n# text = The engine problem delayed us.\n# note = A self arc, as in the paper''s Figure 2: \u201cproblem\u201d fills a role of its own, which takes M-SELF.\n1\tThe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\t_\t_\t_\n2\tengine\tengine\tNOUN\tNN\t_\t3\tnmod\t_\t_\t_\t_\t_\n3\tproblem\tproblem\tNOUN\tNN\t_\t4\tnsubj\t_\t_\tproblem.01\tARG2\tARG0\n4\tdelayed\tdelay\tVERB\tVBD\t_\t0\troot\t_\t_\tdelay.01\t_\tV\n5\tus\twe\tPRON\tPRP\t_\t4\tobj\t_\tSpaceAfter=No\t_\t_\tARG1\n6\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_\t_\t_\t_\n\n"}, "pins": [["dependency", 3, 2, "nmod", true], ["role", 3, 2, "", false]], "locked_layers": [], "locked_words": [], "actions": [], "status": "accepted", "note": ""}]');
INSERT INTO "revision" VALUES(4,1,'me',1,1,0,NULL,'an-edit','[{"given": {"format": "conllu", "text": "# sent_id = self-arc\n# text = The engine problem delayed us.\n# note = A self arc, as in the paper''s Figure 2: \u201cproblem\u201d fills a role of its own, which takes M-SELF.\n1\tThe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\t_\t_\t_\n2\tengine\tengine\tNOUN\tNN\t_\t3\tcompound\t_\t_\t_\tARG1\t_\n3\tproblem\tproblem\tNOUN\tNN\t_\t4\tnsubj\t_\t_\tproblem.01\tARG2\tARG0\n4\tdelayed\tdelay\tVERB\tVBD\t_\t0\troot\t_\t_\tdelay.01\t_\tV\n5\tus\twe\tPRON\tPRP\t_\t4\tobj\t_\tSpaceAfter=No\t_\t_\tARG1\n6\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_\t_\t_\t_\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = self-arc\n# text = The engine problem delayed us.\n# note = A self arc, as in the paper''s Figure 2: \u201cproblem\u201d fills a role of its own, which takes M-SELF.\n1\tThe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\t_\t_\t_\n2\tengine\tengine\tNOUN\tNN\t_\t3\tcompound\t_\t_\t_\tARG1\t_\n3\tproblem\tproblem\tNOUN\tNN\t_\t4\tnsubj\t_\t_\tproblem.01\tARG2\tARG0\n4\tdelayed\tdelay\tVERB\tVBD\t_\t0\troot\t_\t_\tdelay.01\t_\tV\n5\tus\twe\tPRON\tPRP\t_\t4\tobj\t_\tSpaceAfter=No\t_\t_\tARG1\n6\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_\t_\t_\t_\n\n"}, "pins": [], "locked_layers": [], "locked_words": [1], "actions": [], "status": "in progress", "note": ""}]');
INSERT INTO "revision" VALUES(5,1,'me',2,2,0,NULL,NULL,'[{"given": {"format": "conllu", "text": "# sent_id = swap\n# text = Mia baked and sold bread.\n# note = Crossing roles: \u201csold\u201d needs \u201cMia\u201d, which lies under \u201cbaked\u201d on M, so it takes M-SWAP.\n1\tMia\tMia\tPROPN\tNNP\t_\t2\tnsubj\t_\t_\t_\tARG0\tARG0\n2\tbaked\tbake\tVERB\tVBD\t_\t0\troot\t_\t_\tbake.01\tV\t_\n3\tand\tand\tCCONJ\tCC\t_\t4\tcc\t_\t_\t_\t_\t_\n4\tsold\tsell\tVERB\tVBD\t_\t2\tconj\t_\t_\tsell.01\t_\tV\n5\tbread\tbread\tNOUN\tNN\t_\t2\tobj\t_\tSpaceAfter=No\t_\tARG1\tARG1\n6\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\t_\t_\t_\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = swap\n# text = Mia baked and sold bread.\n# note = Crossing roles: \u201csold\u201d needs \u201cMia\u201d, which lies under \u201cbaked\u201d on M, so it takes M-SWAP.\n1\tMia\tMia\tPROPN\tNNP\t_\t2\tcsubj\t_\t_\t_\tARG0\tARG0\n2\tbaked\tbake\tVERB\tVBD\t_\t0\troot\t_\t_\tbake.01\tV\t_\n3\tand\tand\tCCONJ\tCC\t_\t4\tcc\t_\t_\t_\t_\t_\n4\tsold\tsell\tVERB\tVBD\t_\t2\tconj\t_\t_\tsell.01\t_\tV\n5\tbread\tbread\tNOUN\tNN\t_\t2\tobj\t_\tSpaceAfter=No\t_\tARG1\tARG1\n6\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\t_\t_\t_\n\n"}, "pins": [["dependency", 2, 1, "csubj", true]], "locked_layers": [], "locked_words": [], "actions": [], "status": "in progress", "note": ""}]');
INSERT INTO "revision" VALUES(6,1,'me',2,2,5,NULL,NULL,'[{"given": {"format": "conllu", "text": "# sent_id = swap\n# text = Mia baked and sold bread.\n# note = Crossing roles: \u201csold\u201d needs \u201cMia\u201d, which lies under \u201cbaked\u201d on M, so it takes M-SWAP.\n1\tMia\tMia\tPROPN\tNNP\t_\t2\tnsubj\t_\t_\t_\tARG0\tARG0\n2\tbaked\tbake\tVERB\tVBD\t_\t0\troot\t_\t_\tbake.01\tV\t_\n3\tand\tand\tCCONJ\tCC\t_\t4\tcc\t_\t_\t_\t_\t_\n4\tsold\tsell\tVERB\tVBD\t_\t2\tconj\t_\t_\tsell.01\t_\tV\n5\tbread\tbread\tNOUN\tNN\t_\t2\tobj\t_\tSpaceAfter=No\t_\tARG1\tARG1\n6\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\t_\t_\t_\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = swap\n# text = Mia baked and sold bread.\n# note = Crossing roles: \u201csold\u201d needs \u201cMia\u201d, which lies under \u201cbaked\u201d on M, so it takes M-SWAP.\n1\tMia\tMia\tPROPN\tNNP\t_\t2\tcsubj\t_\t_\t_\tARG0\tARG0\n2\tbaked\tbake\tVERB\tVBD\t_\t0\troot\t_\t_\tbake.01\tV\t_\n3\tand\tand\tCCONJ\tCC\t_\t4\tcc\t_\t_\t_\t_\t_\n4\tsold\tsell\tVERB\tVBD\t_\t2\tconj\t_\t_\tsell.01\t_\tV\n5\tbread\tbread\tNOUN\tNN\t_\t2\tobj\t_\tSpaceAfter=No\t_\tARG1\tARG1\n6\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\t_\t_\t_\n\n"}, "pins": [["dependency", 2, 1, "csubj", true]], "locked_layers": ["roles"], "locked_words": [1], "actions": ["S-SHIFT", "M-SHIFT", "S-LEFT(csubj)"], "status": "flagged", "note": "Who sold it?"}]');
INSERT INTO "revision" VALUES(7,1,'me',2,2,6,NULL,NULL,'[{"given": {"format": "conllu", "text": "# sent_id = swap\n# text = Mia baked and sold bread.\n# note = Crossing roles: \u201csold\u201d needs \u201cMia\u201d, which lies under \u201cbaked\u201d on M, so it takes M-SWAP.\n1\tMia\tmia\tPROPN\tNNP\t_\t2\tnsubj\t_\t_\t_\tARG0\tARG0\n2\tbaked\tbake\tVERB\tVBD\t_\t0\troot\t_\t_\tbake.01\tV\t_\n3\tand\tand\tCCONJ\tCC\t_\t4\tcc\t_\t_\t_\t_\t_\n4\tsold\tsell\tVERB\tVBD\t_\t2\tconj\t_\t_\tsell.01\t_\tV\n5\tbread\tbread\tNOUN\tNN\t_\t2\tobj\t_\tSpaceAfter=No\t_\tARG1\tARG1\n6\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\t_\t_\t_\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = swap\n# text = Mia baked and sold bread.\n# note = Crossing roles: \u201csold\u201d needs \u201cMia\u201d, which lies under \u201cbaked\u201d on M, so it takes M-SWAP.\n1\tMia\tmia\tPROPN\tNNP\t_\t2\tcsubj\t_\t_\t_\tARG0\tARG0\n2\tbaked\tbake\tVERB\tVBD\t_\t0\troot\t_\t_\tbake.01\tV\t_\n3\tand\tand\tCCONJ\tCC\t_\t4\tcc\t_\t_\t_\t_\t_\n4\tsold\tsell\tVERB\tVBD\t_\t2\tconj\t_\t_\tsell.01\t_\tV\n5\tbread\tbread\tNOUN\tNN\t_\t2\tobj\t_\tSpaceAfter=No\t_\tARG1\tARG1\n6\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\t_\t_\t_\n\n"}, "pins": [["dependency", 2, 1, "csubj", true]], "locked_layers": ["roles"], "locked_words": [1], "actions": ["S-SHIFT", "M-SHIFT", "S-LEFT(csubj)"], "status": "flagged", "note": "Who sold it?"}]');
INSERT INTO "revision" VALUES(8,1,'me',2,2,5,7,NULL,'[{"given": {"format": "conllu", "text": "# sent_id = swap\n# text = Mia baked and sold bread.\n# note = Crossing roles: \u201csold\u201d needs \u201cMia\u201d, which lies under \u201cbaked\u201d on M, so it takes M-SWAP.\n1\tMia\tMia\tPROPN\tNNP\t_\t2\tnsubj\t_\t_\t_\tARG0\tARG0\n2\tbaked\tbake\tVERB\tVBD\t_\t0\troot\t_\t_\tbake.01\tV\t_\n3\tand\tand\tCCONJ\tCC\t_\t4\tcc\t_\t_\t_\t_\t_\n4\tsold\tsell\tVERB\tVBD\t_\t2\tconj\t_\t_\tsell.01\t_\tV\n5\tbread\tbread\tNOUN\tNN\t_\t2\tobj\t_\tSpaceAfter=No\t_\tARG1\tARG1\n6\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\t_\t_\t_\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = swap\n# text = Mia baked and sold bread.\n# note = Crossing roles: \u201csold\u201d needs \u201cMia\u201d, which lies under \u201cbaked\u201d on M, so it takes M-SWAP.\n1\tMia\tMia\tPROPN\tNNP\t_\t2\tcsubj\t_\t_\t_\tARG0\tARG0\n2\tbaked\tbake\tVERB\tVBD\t_\t0\troot\t_\t_\tbake.01\tV\t_\n3\tand\tand\tCCONJ\tCC\t_\t4\tcc\t_\t_\t_\t_\t_\n4\tsold\tsell\tVERB\tVBD\t_\t2\tconj\t_\t_\tsell.01\t_\tV\n5\tbread\tbread\tNOUN\tNN\t_\t2\tobj\t_\tSpaceAfter=No\t_\tARG1\tARG1\n6\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\t_\t_\t_\n\n"}, "pins": [["dependency", 2, 1, "csubj", true]], "locked_layers": ["roles"], "locked_words": [1], "actions": ["S-SHIFT", "M-SHIFT", "S-LEFT(csubj)"], "status": "flagged", "note": "Who sold it?"}]');
INSERT INTO "revision" VALUES(9,1,'me',3,4,0,NULL,NULL,'[{"given": {"format": "conllu", "text": "# sent_id = non-projective\n# text = A letter arrived today from the bank. Mia washed, peeled and sliced apples today.\n# note = A non-projective tree: the arc from \u201cletter\u201d to \u201cbank\u201d is lifted, and restored in the last step.\n1\tA\ta\tDET\tDT\t_\t2\tdet\t_\t_\t_\t_\t_\t_\t_\n2\tletter\tletter\tNOUN\tNN\t_\t3\tnsubj\t_\t_\t_\tARG1\t_\t_\t_\n3\tarrived\tarrive\tVERB\tVBD\t_\t0\troot\t_\t_\tarrive.01\tV\t_\t_\t_\n4\ttoday\ttoday\tNOUN\tNN\t_\t3\tobl:tmod\t_\t_\t_\tARGM-TMP\t_\t_\t_\n5\tfrom\tfrom\tADP\tIN\t_\t7\tcase\t_\t_\t_\t_\t_\t_\t_\n6\tthe\tthe\tDET\tDT\t_\t7\tdet\t_\t_\t_\t_\t_\t_\t_\n7\tbank\tbank\tNOUN\tNN\t_\t2\tnmod\t_\tSpaceAfter=No\t_\t_\t_\t_\t_\n8\t.\t.\tPUNCT\t.\t_\t3\tpunct\t_\t_\t_\t_\t_\t_\t_\n9\tMia\tMia\tPROPN\tNNP\t_\t10\tnsubj\t_\t_\t_\t_\tARG0\tARG0\tARG0\n10\twashed\twash\tVERB\tVBD\t_\t_\t_\t_\tSpaceAfter=No\twash.01\t_\tV\t_\t_\n11\t,\t,\tPUNCT\t,\t_\t12\tpunct\t_\t_\t_\t_\t_\t_\t_\n12\tpeeled\tpeel\tVERB\tVBD\t_\t10\tconj\t_\t_\tpeel.01\t_\t_\tV\t_\n13\tand\tand\tCCONJ\tCC\t_\t14\tcc\t_\t_\t_\t_\t_\t_\t_\n14\tsliced\tslice\tVERB\tVBD\t_\t10\tconj\t_\t_\tslice.01\t_\t_\t_\tV\n15\tapples\tapple\tNOUN\tNNS\t_\t10\tobj\t_\t_\t_\t_\tARG1\tARG1\tARG1\n16\ttoday\ttoday\tNOUN\tNN\t_\t10\tobl:tmod\t_\tSpaceAfter=No\t_\t_\tARGM-TMP\tARGM-TMP\tARGM-TMP\n17\t.\t.\tPUNCT\t.\t_\t10\tpunct\t_\t_\t_\t_\t_\t_\t_\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = non-projective\n# text = A letter arrived today from the bank. Mia washed, peeled and sliced apples today.\n# note = A non-projective tree: the arc from \u201cletter\u201d to \u201cbank\u201d is lifted, and restored in the last step.\n1\tA\ta\tDET\tDT\t_\t2\tdet\t_\t_\t_\t_\t_\t_\t_\n2\tletter\tletter\tNOUN\tNN\t_\t3\tnsubj\t_\t_\t_\tARG1\t_\t_\t_\n3\tarrived\tarrive\tVERB\tVBD\t_\t0\troot\t_\t_\tarrive.01\tV\t_\t_\t_\n4\ttoday\ttoday\tNOUN\tNN\t_\t3\tobl:tmod\t_\t_\t_\tARGM-TMP\t_\t_\t_\n5\tfrom\tfrom\tADP\tIN\t_\t7\tcase\t_\t_\t_\t_\t_\t_\t_\n6\tthe\tthe\tDET\tDT\t_\t7\tdet\t_\t_\t_\t_\t_\t_\t_\n7\tbank\tbank\tNOUN\tNN\t_\t2\tnmod\t_\tSpaceAfter=No\t_\t_\t_\t_\t_\n8\t.\t.\tPUNCT\t.\t_\t3\tpunct\t_\t_\t_\t_\t_\t_\t_\n9\tMia\tMia\tPROPN\tNNP\t_\t10\tnsubj\t_\t_\t_\t_\tARG0\tARG0\tARG0\n10\twashed\twash\tVERB\tVBD\t_\t_\t_\t_\tSpaceAfter=No\twash.01\t_\tV\t_\t_\n11\t,\t,\tPUNCT\t,\t_\t12\tpunct\t_\t_\t_\t_\t_\t_\t_\n12\tpeeled\tpeel\tVERB\tVBD\t_\t10\tconj\t_\t_\tpeel.01\t_\t_\tV\t_\n13\tand\tand\tCCONJ\tCC\t_\t14\tcc\t_\t_\t_\t_\t_\t_\t_\n14\tsliced\tslice\tVERB\tVBD\t_\t10\tconj\t_\t_\tslice.01\t_\t_\t_\tV\n15\tapples\tapple\tNOUN\tNNS\t_\t10\tobj\t_\t_\t_\t_\tARG1\tARG1\tARG1\n16\ttoday\ttoday\tNOUN\tNN\t_\t10\tobl:tmod\t_\tSpaceAfter=No\t_\t_\tARGM-TMP\tARGM-TMP\tARGM-TMP\n17\t.\t.\tPUNCT\t.\t_\t10\tpunct\t_\t_\t_\t_\t_\t_\t_\n\n"}, "pins": [], "locked_layers": [], "locked_words": [], "actions": [], "status": "in progress", "note": ""}]');
INSERT INTO "revision" VALUES(10,1,'me',3,4,9,NULL,NULL,'[{"given": {"format": "conllu", "text": "# sent_id = non-projective\n# text = A letter arrived today\n# note = A non-projective tree: the arc from \u201cletter\u201d to \u201cbank\u201d is lifted, and restored in the last step.\n1\tA\ta\tDET\tDT\t_\t2\tdet\t_\t_\t_\t_\n2\tletter\tletter\tNOUN\tNN\t_\t3\tnsubj\t_\t_\t_\tARG1\n3\tarrived\tarrive\tVERB\tVBD\t_\t0\troot\t_\t_\tarrive.01\tV\n4\ttoday\ttoday\tNOUN\tNN\t_\t3\tobl:tmod\t_\t_\t_\tARGM-TMP\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = non-projective\n# text = A letter arrived today\n# note = A non-projective tree: the arc from \u201cletter\u201d to \u201cbank\u201d is lifted, and restored in the last step.\n1\tA\ta\tDET\tDT\t_\t2\tdet\t_\t_\t_\t_\n2\tletter\tletter\tNOUN\tNN\t_\t3\tnsubj\t_\t_\t_\tARG1\n3\tarrived\tarrive\tVERB\tVBD\t_\t0\troot\t_\t_\tarrive.01\tV\n4\ttoday\ttoday\tNOUN\tNN\t_\t3\tobl:tmod\t_\t_\t_\tARGM-TMP\n\n"}, "pins": [], "locked_layers": [], "locked_words": [], "actions": [], "status": "in progress", "note": ""}, {"given": {"format": "conllu", "text": "# sent_id = non-projective-part2\n# text = from the bank. Mia washed, peeled and sliced apples today.\n1\tfrom\tfrom\tADP\tIN\t_\t3\tcase\t_\t_\t_\t_\t_\t_\n2\tthe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\t_\t_\t_\t_\n3\tbank\tbank\tNOUN\tNN\t_\t_\t_\t_\tSpaceAfter=No\t_\t_\t_\t_\n4\t.\t.\tPUNCT\t.\t_\t_\t_\t_\t_\t_\t_\t_\t_\n5\tMia\tMia\tPROPN\tNNP\t_\t6\tnsubj\t_\t_\t_\tARG0\tARG0\tARG0\n6\twashed\twash\tVERB\tVBD\t_\t_\t_\t_\tSpaceAfter=No\twash.01\tV\t_\t_\n7\t,\t,\tPUNCT\t,\t_\t8\tpunct\t_\t_\t_\t_\t_\t_\n8\tpeeled\tpeel\tVERB\tVBD\t_\t6\tconj\t_\t_\tpeel.01\t_\tV\t_\n9\tand\tand\tCCONJ\tCC\t_\t10\tcc\t_\t_\t_\t_\t_\t_\n10\tsliced\tslice\tVERB\tVBD\t_\t6\tconj\t_\t_\tslice.01\t_\t_\tV\n11\tapples\tapple\tNOUN\tNNS\t_\t6\tobj\t_\t_\t_\tARG1\tARG1\tARG1\n12\ttoday\ttoday\tNOUN\tNN\t_\t6\tobl:tmod\t_\tSpaceAfter=No\t_\tARGM-TMP\tARGM-TMP\tARGM-TMP\n13\t.\t.\tPUNCT\t.\t_\t6\tpunct\t_\t_\t_\t_\t_\t_\n\n"}, "sentence": {"format": "conllu", "text": "# sent_id = non-projective-part2\n# text = from the bank. Mia washed, peeled and sliced apples today.\n1\tfrom\tfrom\tADP\tIN\t_\t3\tcase\t_\t_\t_\t_\t_\t_\n2\tthe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\t_\t_\t_\t_\n3\tbank\tbank\tNOUN\tNN\t_\t_\t_\t_\tSpaceAfter=No\t_\t_\t_\t_\n4\t.\t.\tPUNCT\t.\t_\t_\t_\t_\t_\t_\t_\t_\t_\n5\tMia\tMia\tPROPN\tNNP\t_\t6\tnsubj\t_\t_\t_\tARG0\tARG0\tARG0\n6\twashed\twash\tVERB\tVBD\t_\t_\t_\t_\tSpaceAfter=No\twash.01\tV\t_\t_\n7\t,\t,\tPUNCT\t,\t_\t8\tpunct\t_\t_\t_\t_\t_\t_\n8\tpeeled\tpeel\tVERB\tVBD\t_\t6\tconj\t_\t_\tpeel.01\t_\tV\t_\n9\tand\tand\tCCONJ\tCC\t_\t10\tcc\t_\t_\t_\t_\t_\t_\n10\tsliced\tslice\tVERB\tVBD\t_\t6\tconj\t_\t_\tslice.01\t_\t_\tV\n11\tapples\tapple\tNOUN\tNNS\t_\t6\tobj\t_\t_\t_\tARG1\tARG1\tARG1\n12\ttoday\ttoday\tNOUN\tNN\t_\t6\tobl:tmod\t_\tSpaceAfter=No\t_\tARGM-TMP\tARGM-TMP\tARGM-TMP\n13\t.\t.\tPUNCT\t.\t_\t6\tpunct\t_\t_\t_\t_\t_\t_\n\n"}, "pins": [], "locked_layers": [], "locked_words": [], "actions": [], "status": "in progress", "note": ""}]');
CREATE TABLE sentence (
    corpus INTEGER NOT NULL REFERENCES corpus,
    number INTEGER NOT NULL,
    sent_id TEXT,
    words TEXT NOT NULL,  -- with tabs between them
    text TEXT NOT NULL,
    error TEXT,  -- why it could not be read
    confidence REAL NOT NULL DEFAULT 2,  -- 2 until a model has scored it
    PRIMARY KEY (corpus, number)
) WITHOUT ROWID;
INSERT INTO "sentence" VALUES(1,1,'self-arc','The	engine	problem	delayed	us	.','The engine problem delayed us.',NULL,1.0);
INSERT INTO "sentence" VALUES(1,2,'swap','Mia	baked	and	sold	bread	.','Mia baked and sold bread.',NULL,0.5);
INSERT INTO "sentence" VALUES(1,3,'non-projective','A	letter	arrived	today	from	the	bank	.','A letter arrived today from the bank.',NULL,3.33333333333333314829e-01);
INSERT INTO "sentence" VALUES(1,4,'underivable','Mia	washed	,	peeled	and	sliced	apples	today	.','Mia washed, peeled and sliced apples today.',NULL,0.25);
INSERT INTO "sentence" VALUES(1,5,'bad','# sent_id = bad 1 too short','the row has 3 columns, and CoNLL-U has at least 10','examples.conllu:47: the row has 3 columns, and CoNLL-U has at least 10',2.0);
INSERT INTO "sentence" VALUES(3,1,NULL,'all	are	expected	to	reopen	soon','all are expected to reopen soon',NULL,2.0);
CREATE TABLE setting (
    corpus INTEGER NOT NULL REFERENCES corpus,
    annotator TEXT NOT NULL,
    name TEXT NOT NULL,
    value,
    PRIMARY KEY (corpus, annotator, name)
) WITHOUT ROWID;
INSERT INTO "setting" VALUES(1,'me','redecodes',0);
CREATE INDEX least_sure ON sentence (corpus, confidence, number);
CREATE INDEX broken ON sentence (corpus, error) WHERE error IS NOT NULL;
CREATE INDEX by_status ON annotation (corpus, annotator, status);
CREATE INDEX joined ON annotation (corpus, annotator, number, last) WHERE last > number;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('corpus',3);
INSERT INTO "sqlite_sequence" VALUES('revision',10);
COMMIT;
