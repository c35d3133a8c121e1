"""Lets things share a place, such as a track or a slot, wherever they do not meet."""


def bits(start: int, stop: int) -> int:
    """A range of rows or columns, as a set of bits."""
    return (1 << stop) - (1 << start)


def first_fit(masks: list[int]) -> list[int]:
    """For each set of bits in turn, the first place where it meets no earlier one."""
    taken: list[int] = []
    places = []
    for mask in masks:
        place = next((i for i, others in enumerate(taken) if not others & mask), len(taken))
        if place == len(taken):
            taken.append(0)
        taken[place] |= mask
        places.append(place)
    return places
