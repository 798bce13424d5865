"""Small files in each layout, typed with spaces and returned with tabs."""


def tabbed(text):
    """`·` is a space inside a cell, and `∅` an empty cell."""
    rows = [line if line.startswith("#") else "\t".join(line.split(" ")) for line in text.split("\n")]
    return "\n".join(rows).replace("·", " ").replace("∅", "") + "\n"


PLAIN = tabbed("""\
# sent_id = a
# text = Kim can't swim.
1 Kim Kim PROPN NNP _ 4 nsubj 4:nsubj _
2-3 can't _ _ _ _ _ _ _ _
2 ca can AUX MD _ 4 aux 4:aux _
3 n't not PART RB _ 4 advmod 4:advmod _
4 swim swim VERB VB _ 0 root 0:root SpaceAfter=No
5 . . PUNCT . _ 4 punct 4:punct _

# sent_id = b
# text = Jo at café
1 Jo Jo PROPN NNP _ 0 root 1.1:nsubj _
1.1 is be VERB VBZ _ _ _ 0:root _
2 at at ADP IN _ 3 case 3:case _
3 café café NOUN NN _ 1 nmod 1:nmod:at|1.1:obl _
""")

ROLES = tabbed("""\
# sent_id = a
# text = Kim gave up swimming
1 Kim Kim PROPN NNP _ 2 nsubj 2:nsubj _ _ ARG0 ARG0
2 gave give VERB VBD _ 0 root 0:root _ give_up.08 V _
3 up up ADP RP _ 2 compound:prt 2:compound:prt _ _ C-V _
4 swimming swim VERB VBG _ 2 xcomp 2:xcomp _ swim.01 ARG1 V

# sent_id = b
# text = Hello
1 Hello hello INTJ UH _ 0 root 0:root _ _ ∅

# propbank = no-up
# sent_id = c
# text = Dogs bark
1 Dogs dog NOUN NNS _ 2 nsubj 2:nsubj _= ∅ ∅
2 bark bark VERB VBP _ 0 root 0:root _= ∅ ∅
""")

CONLL09 = tabbed("""\
1 Dogs dog dogs NNS NN n=p _ 2 0 SBJ ROOT _ _ A0
2 bark bark bark VBP NN _ _ 0 1 ROOT DEP Y bark.01 _

1 Yes yes _ UH _ _ _ 0 _ ROOT _ _ _
""")

CONLL08 = tabbed("""\
1 Oslo-based oslo-based NNP JJ Oslo oslo NNP 3 HMOD _ AM-LOC _
2 _ _ HYPH _ - - HYPH 1 HYPH _ _ _
3 _ _ VBN _ based base VBN 4 NMOD base.01 _ _
4 firms firm NNS NNS firms firm NNS 5 SBJ _ A1 A1
5 grew grow VBD VBN grew grow VBN 0 ROOT grow.01 _ _

1 Yes yes UH UH Yes yes UH 0 ROOT _
""")

CONLLX = tabbed("""\
1 Hunde _ N NC _ 2 <mod> 2 subj
2 gør _ V VA _ 0 ROOT 0 ROOT
""")

UP1 = tabbed("""\
# orig_file_sentence 001#1
1 Sí sí INTJ INTJ _ 0 root _ _

1 Voy ir VERB VERB _ 0 root Y go.01 _
2-3 al _ _ _ _ _ _ _ _ _
2 a a ADP ADP _ 4 case _ _ _
3 el el DET DET _ 4 det _ _ _
4 mar mar NOUN NOUN _ 1 nmod _ _ A4
""")

FINNISH = tabbed("""\
1 Koira koira NOUN N _ 2 nsubj 2:PBArg_0|2:dep _
2 haukkuu haukkua VERB V _ 0 root _ PBSENSE=haukkua.1|SpaceAfter=No
""")

STANDOFF = tabbed("""\
# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS
# sent_id = a
1 _ _ _
2 _ _ _
3 _ _ _
4 swim.01 AM-NEG:3|A0:1 AM-NEG:3-3|A0:1-1
5 _ _ _
""")

WRITABLE = [
    ("conllu", PLAIN),
    ("conllu", ROLES),
    ("conll09", CONLL09),
    ("conll08", CONLL08),
    ("conllx", CONLLX),
    ("up1", UP1),
]
