import enum
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

version: str

class DeviceError(RuntimeError): ...

class Settings:
    def __init__(self, options: dict[str, Any], /) -> None: ...

def write_file(path: bytes, text: str, /) -> None: ...
def devices() -> list[tuple[str, bool, str]]: ...
def terminal_text(text: str, /) -> str: ...

# Tables

class Column: ...

class Frame:
    rows: int

class Table:
    rows: int
    features: list[str]
    def choose(self, rows: NDArray[np.int64], rule: str | None = None) -> None: ...
    def choose_marked(self, marks: Frame, settings: Settings, /) -> None: ...
    def values(self, rows: NDArray[np.int64], /) -> NDArray[np.float64]: ...

def number_column(values: NDArray[Any], /) -> Column: ...
def tick_column(ticks: NDArray[np.int64], per_second: int, dates: bool, /) -> Column: ...
def text_column(objects: list[Any], /) -> Column: ...
def category_column(codes: NDArray[Any], categories: list[Any], /) -> Column: ...
def masked_column(column: Column, mask: NDArray[np.bool_], /) -> Column: ...
def in_zone(column: Column, zone: str, /) -> Column: ...
def reached_by(column: Column, pandas: str, /) -> Column: ...
def arrow_column(schema: object, array: object, /) -> Column: ...
def make_frame(rows: int, names: list[str], columns: list[Column], /) -> Frame: ...
def arrow_frames(stream: object, /) -> list[Frame]: ...
def read_frames(frames: list[Frame], settings: Settings, /) -> Table: ...
def read_files(paths: list[bytes], settings: Settings, /) -> Table: ...
def read_stream(stream: object, settings: Settings, /) -> Table: ...
def read_frame_stream(frames: Iterator[Frame], settings: Settings, /) -> Table: ...
def read_partitions(
    count: int,
    exchange: Callable[[list[tuple[int, bytes]]], Iterable[bytes]],
    settings: Settings,
    /,
) -> Table: ...
def answer_request(partition: Frame, request: bytes, settings: Settings, /) -> bytes: ...

# Results

class ScatterAxis:
    feature: str
    jittered: bool
    linear: bool
    ticks: list[float]
    tick_labels: list[str]
    def position(self, values: NDArray[np.float64], /) -> NDArray[np.float64]: ...
    def value_at(self, positions: NDArray[np.float64], /) -> NDArray[np.float64]: ...
    def ordinary(self) -> NDArray[np.float64]: ...
    def outliers(self) -> NDArray[np.float64]: ...

class Limit:
    label: str
    line: list[list[float]]

class Region:
    areas: list[list[list[float]]]
    edges: list[list[list[float]]]
    limits: list[Limit]

class Bin:
    start: float
    end: float
    members: float
    ordinary: float

class Bar:
    label: str
    members: float
    ordinary: float
    members_text: str
    ordinary_text: str
    in_rule: bool

class ProfileLine:
    name: str
    note: str
    bins: list[Bin]
    bar: Bar | None
    members: list[float]

class PictureKind(enum.Enum):
    scatter = 0
    distributions = 1
    bars = 2
    profile = 3

class Picture:
    group: int
    kind: PictureKind
    scope: str
    x: ScatterAxis
    y: ScatterAxis
    rule: Region
    bins: list[Bin]
    bars: list[Bar]
    lines: list[ProfileLine]

class Lane:
    column: str
    change: str
    times: list[float]
    lows: list[float]
    middles: list[float]
    highs: list[float]

class EpisodePicture:
    title: str
    leading: bool
    dated: bool
    start: float
    end: float
    lanes: list[Lane]

class Assigned:
    has_dates: bool
    def json(self) -> str: ...
    def summary(self) -> str: ...
    def html(self) -> str: ...
    def columns(self) -> dict[str, Any]: ...
    def groups(self) -> NDArray[np.int64]: ...

class Model:
    features: list[str]
    optional_features: list[str]
    categories: list[str]
    def json(self) -> str: ...
    def assign(self, table: Table, settings: Settings, /) -> Assigned: ...

class Result:
    def finish_plots(self, settings: Settings, /) -> None: ...
    def arrays(self) -> dict[str, NDArray[Any]]: ...
    def json(self) -> str: ...
    def csv(self) -> str: ...
    def summary(self, all_rows: bool, /) -> str: ...
    def html(self) -> str: ...
    def pictures(self) -> list[Picture]: ...
    def episode_pictures(self) -> list[EpisodePicture]: ...
    def svg(self) -> list[tuple[str, str]]: ...
    def warnings(self) -> list[str]: ...
    def rows(self) -> NDArray[np.int64]: ...
    def values(self) -> tuple[list[str], NDArray[np.float64]]: ...
    def categories(self) -> dict[str, tuple[list[str], NDArray[np.int32]]]: ...
    def model(self, settings: Settings, /) -> Model: ...
    def save(self) -> bytes: ...

def explain(table: Table, settings: Settings, /) -> Result: ...
def load_result(saved: bytes, /) -> Result: ...
def load_model(json: bytes, /) -> Model: ...

# Estimators

class Forest:
    def scores(self, values: NDArray[np.float64], settings: Settings, /) -> NDArray[np.float32]: ...

class ColumnType(enum.Enum):
    number = 0
    category = 1
    time = 2
    id = 3
    text = 4

class Classifier:
    classes: list[str]
    types: list[ColumnType]
    def taught(
        self,
        positions: list[int],
        frames: list[Frame],
        classes: NDArray[np.int64],
        codes: list[list[float]],
        finds_codes: bool,
        settings: Settings,
        /,
    ) -> tuple[Classifier, list[list[float]]]: ...
    def log_probabilities(
        self,
        positions: list[int],
        codes: list[list[float]],
        frames: list[Frame],
        settings: Settings,
        /,
    ) -> NDArray[np.float64]: ...

class Untaught:
    classifier: Classifier
    positions: list[int]
    skipped: list[tuple[int, str]]

def fit_forest(values: NDArray[np.float64], settings: Settings, /) -> Forest: ...
def outlier_threshold(scores: NDArray[np.float32], /) -> float: ...
def new_classifier(
    frames: list[Frame],
    stated: list[tuple[int, ColumnType]],
    alpha: float,
    variance_floor: float,
    settings: Settings,
    /,
) -> Untaught: ...

class Compared:
    json: str
    summary: str
    html: str
    warnings: list[str]

def compare_chosen(table: Table, settings: Settings, /) -> Compared: ...
def compare_at(table: Table, time: str, settings: Settings, /) -> Compared: ...
def compare_two(table: Table, first_after: int | None, settings: Settings, /) -> Compared: ...
