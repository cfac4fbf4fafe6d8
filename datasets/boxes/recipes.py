"""What a cartoonist draws for each mood. A word given twice is chosen twice as often, and "-" is nothing."""

from typing import NamedTuple

from numpy.random import Generator

from datasets.drawing import pick


class Features(NamedTuple):
    eyes: str
    brows: str
    mouth: str
    extra: str


OPEN = "dot dot dot dot ball"
RECIPES = {
    "happy": [
        Features(OPEN, "- - - - raised", "smile", "- - - - blush"),
        Features(f"{OPEN} arch arch arch", "- - - raised", "smile smile smile smile smile smirk cat", "- - blush"),
        Features(f"{OPEN} {OPEN} star", "- - - raised", "grin grin beam", "- - - blush"),
    ],
    "laughing": [
        Features("arch arch squeezed", "- - - raised", "grin grin grin beam", "- - - - blush sweat"),
        Features("arch squeezed", "- - raised sad", "grin", "- - joy joy"),
    ],
    "sad": [
        Features(OPEN, "-", "frown", "-"),
        Features(f"{OPEN} droopy droopy shut", "- sad sad", "frown frown frown frown pout", "-"),
        Features("dot dot dot shut droopy", "- - sad", "frown frown pout wail", "-"),
        Features("shut droopy", "sad", "frown frown flat", "-"),
    ],
    "crying": [
        Features(f"{OPEN} shut droopy", "- sad", "frown frown frown pout wail flat", "tear"),
        Features("shut arch line squeezed dot", "- sad sad", "wail wail gape gape frown", "streams streams tear"),
    ],
    "angry": [
        Features(f"{OPEN} glaring", "angry", "frown frown frown pout flat flat teeth wail", "- - - - - - vein"),
        Features("glaring", "- - angry", "frown frown pout flat flat teeth wail zigzag", "- - - - - vein"),
        Features(f"{OPEN} glaring line", "angry", "frown frown pout flat teeth wail slant gape", "-"),
    ],
    "surprised": [
        Features(OPEN, "- - raised", "oh oh gape", "-"),
        Features(f"{OPEN} wide wide wide", "- raised raised", "oh gape gape", "-"),
    ],
    "scared": [
        Features("wide wide blank dot", "sad", "gape wail wail teeth", "- - sweat chill chill"),
        Features("wide blank blank", "- - sad raised", "gape gape gape wail", "hands hands hands chill"),
        Features("wide wide blank", "- sad", "teeth wail wavy zigzag", "- sweat chill"),
    ],
    "worried": [
        Features(OPEN, "sad", "wavy wavy slant flat flat pout zigzag oh", "- - sweat"),
        Features(OPEN, "- - sad uneven", "wavy wavy slant zigzag teeth", "- - sweat"),
        Features(OPEN, "- sad", "frown flat wail", "sweat"),
    ],
    "neutral": [
        Features(OPEN, "-", "flat", "-"),
        Features(f"{OPEN} line line lidded lidded", "- - - flat", "flat", "-"),
    ],
    "winking": [Features("wink", "- - uneven uneven raised", "smile smile smile smile smirk grin", "- - - - - blush")],
    "cheeky": [Features(f"{OPEN} {OPEN} wink wink wink squeezed squeezed arch", "- - - raised", "tongue", "-")],
    "sleepy": [
        Features("shut shut shut shut line lidded", "- - raised sad", "oh oh oh flat flat smile pout", "snore"),
        Features("shut", "- - raised", "oh oh oh flat flat gape", "- - - bubble"),
        Features("shut shut shut line lidded", "- - raised", "oh oh gape", "- snore bubble"),
    ],
    "loving": [
        Features("heart", "-", "smile grin", "- - - blush"),
        Features("heart heart heart arch dot", "- - raised", "smile smile grin", "hearts"),
        Features("heart", "- - raised", "smile smile grin grin grin oh", "-"),
    ],
    "kissing": [Features("dot dot arch shut wink wink", "- - raised", "kiss kiss kiss lips", "- - blush heart heart")],
    "cool": [Features("shades", "- - - - raised", "smile smile smile smirk smirk grin flat", "-")],
    "dizzy": [Features("cross cross spiral", "- - - raised sad", "oh gape wavy wavy flat frown zigzag", "-")],
}


def features_of(rng: Generator, mood: str) -> Features:
    return Features(*(pick(rng, words.split()) for words in pick(rng, RECIPES[mood])))
