"""The natural language: for people, and for labels that are incomplete."""

from deixis.language.families.attribute import Attribute, is_seen
from deixis.language.families.noun import Noun
from deixis.language.orders import order
from deixis.language.view import Offer, Predicate, View


class NaturalView(View):
    def opening(self, noun: str) -> Offer:
        return self.offers(Noun, noun)[0]

    def namesakes(self, index: int) -> int:
        possible = self.truth(Noun(self.presence.names[index])).possible
        return (possible & ~(1 << index) & ~self.presence.unlabelled).bit_count()

    def name_and_color(self, index: int) -> list[Predicate]:
        """A model's color is said only where the program has it, and so the record."""
        group = self.lexicon.attributes.group
        colors = [word for word in self.presence.attributes[index] if group(word) == "color"]
        colors = [word for word in colors if not is_seen(self, self.lexicon.attributes.canonical(word))]
        return [Noun(self.presence.names[index]), *map(Attribute, colors)]

    def unlike(self, index: int, rival: int) -> str:
        presence, nouns = self.presence, self.lexicon.nouns
        if presence.groups >> rival & 1:
            group = "a crowd" if self.scene.objects[rival].name else "an ignored region"
            return f"{group} that may hold one like it"
        own, other = presence.names[index], presence.names[rival]
        if nouns.canonical(own) == nouns.canonical(other):
            name = "same name"
        elif self.scene.objects[rival].maybe_names and not nouns.fit(other, own):
            name = f"its name, {other}, is in doubt"
        else:
            name = f"its name, {other}, may mean the same"
        if not presence.solid >> rival & 1:
            return f"{name}, and a weak detection that may be real"
        return f"{name}, and {self.why_unplaced(index, rival)}"

    def why_unplaced(self, index: int, rival: int) -> str:
        along, _, before, _ = order(self, "horizontal")
        if before[index, rival] or before[rival, index]:
            return "no sure count or landmark separates them"
        if abs(along[index] - along[rival]) >= 0:
            return "too close to order"
        has_axes = self.layout.positions is None or self.scene.directions
        lacking = "position" if has_axes else "viewer's directions"
        return f"no {lacking} to order them by"
