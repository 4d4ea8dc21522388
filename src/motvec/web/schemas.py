"""The API's response models. Their names appear in openapi.json, and so are public."""

from pydantic import BaseModel, ConfigDict, Field


class Refusal(BaseModel):
    detail: str = Field(description="The cause, in English.")
    word: str | None = Field(None, description="The word, if it is unknown.")
    suggestions: list[str] | None = Field(None, description="Its nearest spellings.")


class Model(BaseModel):
    """With the other keys of `motvec info --json`."""

    model_config = ConfigDict(extra="allow")

    name: str
    words: int
    dim: int
    has_examples: bool


class Models(BaseModel):
    models: list[Model]


class Frequency(BaseModel):
    rank: int | None = Field(None, description="1 for the most frequent word.")
    count: int | None = Field(None, description="Null for a model without counts.")
    per_million: float | None = None


class Unseen(BaseModel):
    word: str
    suggestions: list[str]


class Query(BaseModel):
    query: list[str] = Field(description="The forms under which the words were found.")
    unseen: list[Unseen] = Field(description="Those built from n-grams, or from several words.")


class Scored(BaseModel):
    word: str
    score: float = Field(description="The cosine.")


class Neighbour(Frequency, Scored):
    """Has a frequency only if that was asked for."""


class Neighbours(Query):
    results: list[Neighbour]


class Similarity(Query):
    score: float


class Place(BaseModel):
    word: str
    x: int = Field(description="Pixels from the left.")
    y: int = Field(description="Pixels from the top.")


class Point(Scored, Place):
    cluster: int = Field(description="From 0, the largest.")


class Map(Query):
    centre: Place
    points: list[Point]
    clusters: list[list[str]] = Field(description="The central words of each cluster.")
    width: int
    height: int


class Word(Frequency):
    word: str
    form: str | None = Field(description="As the vocabulary holds it, or null.")
    has_vector: bool = Field(description="From the vocabulary, or built from its parts.")
    suggestions: list[str]


class Completions(BaseModel):
    words: list[str]


class Example(BaseModel):
    before: str
    match: str
    after: str
    source: str
    url: str | None = Field(description="Only ever http or https.")
    date: str | None


class Examples(BaseModel):
    examples: list[Example]
    partial: bool = Field(description="Whether time ran out before enough were found.")
    searched: float = Field(description="The share of the corpus that was read.")


class Index(BaseModel):
    name: str
    documents: int


class Indexes(BaseModel):
    indexes: list[Index]


class Hit(BaseModel):
    id: str = Field(description="The document's.")
    score: float
    text: str = Field(description="The passage.")


class Hits(BaseModel):
    results: list[Hit]


class Shift(BaseModel):
    word: str
    score: float = Field(description="In standard deviations, beyond words of like frequency.")
    first: list[str] = Field(description="Its neighbours in `model`.")
    second: list[str] = Field(description="Its neighbours in `other`.")


class Shifts(BaseModel):
    results: list[Shift]


class Health(BaseModel):
    status: str
