"""Plan the wording of section 5 of Huang et al. (2020): numbered objects, and a sentence a fact."""

from collections.abc import Sequence

from deixis.english.grammar import OBJECTS, Tree, joined
from deixis.english.heads import Phrasing, Statement, class_words


def numbered(statements: Sequence[Statement], phrasing: Phrasing) -> tuple[Tree, list[int]]:
    """The tree, and its variables in the order of their numbers."""
    variables = sorted({0, *[variable for _, arguments in statements for variable in arguments]})
    names = dict(zip(variables, OBJECTS, strict=False))
    heads = {variable: phrasing.head(statements, variable) for variable in variables}
    claims = []
    for variable in [*variables[1:], 0]:
        article = "the" if heads[variable].rank else phrasing.article(heads[variable])
        claim = joined("called", article, phrasing.tree(heads[variable]), variable=variable)
        claims.append((variable, claim))
    for predicate, (subject, *others) in [each for each in statements if not phrasing.in_head(each)]:
        rule, landmarks = phrasing.forms(predicate)[0], tuple([names[other] for other in others])
        is_link = rule.symbol == "preposition"
        claim = joined("related", Tree(rule), *landmarks) if is_link else Tree(rule, landmarks)
        if predicate.among:
            kind = heads[subject]._replace(adjectives=tuple(class_words(predicate)))
            claim = joined("compared", "the", phrasing.tree(kind), claim)
        claims.append((subject, claim))
    tree = None
    for subject, claim in reversed(claims):
        tree = joined("sentences" if tree else "sentence", names[subject].capitalize(), claim, tree or ".")
    assert tree
    return tree, variables
