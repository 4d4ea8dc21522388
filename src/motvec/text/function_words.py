"""French words that carry grammar and no subject, in lower case and as the tokeniser cuts them."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = _set("""
    le la les l' un une des du au aux ce cet cette ces mon ma mes ton ta tes son sa ses notre nos
    votre vos leur leurs quel quelle quels quelles chaque plusieurs quelque quelques aucun aucune
    certain certaine certains certaines tout toute tous toutes tel telle tels telles autre autres
    nul nulle divers diverses différents différentes nombreux nombreuses
""")
PREPOSITIONS = _set("""
    de d' à en sur sous dans par pour sans avec chez vers entre contre avant après depuis pendant
    dès selon parmi malgré envers durant devant derrière hors sauf via jusque jusqu' outre
    concernant
""")
# What follows one of these is most often a verb.
BEFORE_VERBS = _set("""
    je j' tu il elle on nous vous ils elles qui ne n' me m' te t' se s' lui y
    ai as a avons avez ont avais avait avions aviez avaient eut aura auront aurait auraient ait
    aient ayant avoir peux peut pouvons pouvez peuvent pouvait pouvaient pourra pourrait pourraient
    puisse puissent dois doit devons devez doivent devait devaient devra devrait devraient faut
    fallait faudra faudrait va vais vont allait allons allez veut veux voulait voudrais
""")
_OTHERS = _set("""
    et ou mais donc or ni car que qu' quoi dont où si comme quand lorsque lorsqu' puisque puisqu'
    quoique quoiqu' parce afin tandis comment pourquoi combien puis ainsi alors cependant toutefois
    néanmoins pourtant sinon voire soit
    moi toi soi eux c' ç' ça cela ceci celui celle ceux celles celui-ci celle-ci ceux-ci celles-ci
    celui-là celle-là lequel laquelle lesquels lesquelles auquel auxquels auxquelles duquel chacun
    chacune quelqu'un rien même mêmes lui-même elle-même eux-mêmes elles-mêmes moi-même vous-même
    suis es est sommes êtes sont étais était étions étiez étaient fut furent fût sera seront serait
    seraient soient être été étant eu eût pu dû fait faire font faisait fit dit
    pas non oui plus moins très trop peu assez aussi autant tant beaucoup bien encore déjà jamais
    toujours souvent parfois ici là ci voici voilà ensuite enfin surtout presque environ seulement
    également notamment plutôt peut-être c'est-à-dire aujourd'hui hier demain maintenant désormais
    lors auprès autour près loin au-delà au-dessus au-dessous ci-dessus ci-dessous vis-à-vis quant
    etc ah oh eh
    zéro deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize
    dix-sept dix-huit dix-neuf vingt vingt-cinq trente quarante cinquante soixante cent cents mille
    million millions milliard milliards
""")
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | BEFORE_VERBS | _OTHERS

# Words in their own right, however much more frequent an accented twin may be.
UNACCENTED_WORDS = _set("""
    a ou la du des sur mais ni ne cote cotes tache taches mur murs pale pales sale sales jeune
    jeunes cure cures marche marches mat mats matin roder
""")
