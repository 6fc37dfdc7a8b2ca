"""A dump as relational tables, for SQL and for Parquet. A table is built when a query first names it."""

import json
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from jglass.analysis.catalog import WORD, Reach, referent_strength
from jglass.analysis.graph import Graph, batches
from jglass.analysis.results import ObjectId, Progress, QueryResult
from jglass.analysis.roots import class_references
from jglass.analysis.sites import Sites
from jglass.errors import JglassError
from jglass.hprof.file import Array
from jglass.hprof.format import BasicType, HeapTag, instance_header_size

TABLES = ("classes", "objects", "fields", "refs", "roots", "threads", "frames", "strings")

_REACH = f"({[reach.name.lower() for reach in Reach]})[reach + 1]"
_ROWS_AT_ONCE = 50_000
_LONGEST_STRING = 1 << 20


class Tables:
    def __init__(self, graph: Graph, sites: Sites, progress: Progress) -> None:
        self._graph, self._sites, self._progress = graph, sites, progress
        self._built: set[str] = set()
        self._spill = tempfile.TemporaryDirectory(prefix="jglass-")
        settings: dict[str, Any] = {"temp_directory": self._spill.name, "autoinstall_known_extensions": False}
        self._database = duckdb.connect(config=settings)
        self._database.execute("SET enable_progress_bar = false")

    def query(self, sql: str, parameters: Sequence[Any]) -> QueryResult:
        words = set(re.findall(r"\w+", sql.lower()))
        try:
            if not self._database.extract_statements(sql):
                raise duckdb.ParserException("the query is empty")
            for name in TABLES:
                if name in words or words & {"tables", "information_schema"}:
                    self._need(name)
            cursor = self._database.execute(sql, parameters)
            rows = cursor.fetchall()
        except duckdb.Error as error:
            raise JglassError(f"{error}\nThe tables are {', '.join(TABLES)}.") from error
        columns: list[str] = []
        for name, *_ in cursor.description:
            while name in columns:
                name += "_"
            columns.append(name)
        # Ids, and nothing else, are unsigned.
        is_id = [str(column[1]) == "UBIGINT" for column in cursor.description]
        if any(is_id):
            rows = [
                tuple(ObjectId(v) if hexadecimal and v else v for v, hexadecimal in zip(row, is_id, strict=True))
                for row in rows
            ]
        return QueryResult(columns, rows)

    def export(self, folder: Path, names: Iterable[str]) -> list[Path]:
        targets = {name: folder / f"{name}.parquet" for name in names}
        if taken := next((target for target in targets.values() if target.exists()), None):
            raise JglassError(f"{taken} exists; remove it or choose another folder")
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder.absolute()) as staging:
                for name in targets:
                    self._need(name)
                    self._progress(f"Writing {name}", 0)
                    self._database.table(name).write_parquet(os.path.join(staging, name), compression="zstd")
                for name, target in targets.items():
                    os.chmod(os.path.join(staging, name), 0o600)
                    os.replace(os.path.join(staging, name), target)
        except (OSError, duckdb.Error) as error:
            raise JglassError(f"cannot export to {folder}: {error}") from error
        return list(targets.values())

    def _need(self, name: str) -> None:
        if name not in self._built:
            getattr(self, f"_build_{name}")()
            self._built.add(name)
            self._graph.release()

    def _table(self, name: str, schema: dict[str, str], rows: Iterable[Sequence[Any]]) -> None:
        """Rows travel as one JSON parameter: that is quick, and their text is never part of a statement."""
        self._database.execute(f"CREATE TABLE {name} ({', '.join(f'{key} {kind}' for key, kind in schema.items())})")
        statement = f"INSERT INTO {name} SELECT unnest(from_json(?, ?), recursive := true)"
        pending = [dict(zip(schema, row, strict=True)) for row in rows]
        for start in range(0, len(pending), _ROWS_AT_ONCE):
            self._database.execute(
                statement, [json.dumps(pending[start : start + _ROWS_AT_ONCE]), json.dumps([schema])]
            )

    def _columns(self, name: str, parts: Iterable[dict[str, Array]]) -> None:
        for number, part in enumerate(parts):
            self._database.register("part", part)
            self._database.execute(f"INSERT INTO {name} FROM part" if number else f"CREATE TABLE {name} AS FROM part")
            self._database.unregister("part")

    def _batches(self, table: str) -> Iterator[slice]:
        for batch in batches(len(self._graph)):
            self._progress(f"Loading {table}", batch.start / len(self._graph))
            yield batch
            self._graph.release()

    def _build_classes(self) -> None:
        graph, layout = self._graph, self._graph.catalog.layout
        schema = {"position": "INTEGER", "id": "UBIGINT", "name": "VARCHAR", "superclass_id": "UBIGINT"}
        schema |= {"loader_id": "UBIGINT", "instance_bytes": "BIGINT", "objects": "BIGINT", "shallow_bytes": "BIGINT"}
        rows = (
            (
                position,
                each.id or None,
                each.name,
                each.superclass.id if each.superclass else None,
                each.loader_id or None,
                None if each.is_array else layout.instance_size(each),
                objects,
                words * WORD,
            )
            for position, (each, (objects, words)) in enumerate(
                zip(graph.classes, graph.catalog.class_totals.tolist(), strict=True)
            )
        )
        self._table("raw_classes", schema, rows)
        self._database.execute("CREATE VIEW classes AS SELECT * EXCLUDE (position) FROM raw_classes")

    def _build_objects(self) -> None:
        graph = self._graph
        self._need("classes")
        self._table("raw_sites", {"serial": "BIGINT", "frame": "VARCHAR"}, self._sites.frames.items())

        # DuckDB reads the index's columns where they lie. The last id stays zero, for NO_NODE.
        ids, dominator_ids, tails = (graph.scratch.zeros(len(graph) + 1, np.uint64) for _ in range(3))
        for batch in self._batches("objects"):
            ids[batch] = graph.ids(batch)
            tails[batch] = graph.dump.numbers(graph.offsets[batch] + 1 + graph.dump.id_size, 8)
        for batch in batches(len(graph)):
            dominator_ids[batch] = ids[graph.dominator[batch]]
        columns = {"id": ids[:-1], "dominator_id": dominator_ids[:-1], "serial_and_length": tails[:-1]}
        columns |= {"position": graph.class_of, "words": graph.words, "retained": graph.retained, "reach": graph.reach}
        self._database.register("raw_objects", columns)
        self._database.execute(f"""
            CREATE VIEW objects AS
            SELECT o.id, c.name AS class, c.id AS class_id, words::BIGINT * {WORD} AS shallow_bytes,
                retained::BIGINT * {WORD} AS retained_bytes, nullif(dominator_id, 0) AS dominator_id,
                {_REACH} AS reachability,
                CASE WHEN instance_bytes IS NULL THEN (serial_and_length & {2**32 - 1})::BIGINT END AS length,
                {"frame" if self._sites else "NULL::VARCHAR"} AS allocated_at
            FROM raw_objects o JOIN raw_classes c USING (position)
            {"LEFT JOIN raw_sites ON serial = serial_and_length >> 32" if self._sites else ""}""")

    def _build_values(self) -> None:
        """The bits of every instance field and static field, which `fields` and `refs` both show."""
        graph, id_size = self._graph, self._graph.dump.id_size
        slots = [list(java_class.slots(id_size)) for java_class in graph.classes]
        flat = [(java_class, slot) for java_class, each in zip(graph.classes, slots, strict=True) for slot in each]
        declared = []
        for java_class, slot in flat:
            is_referent = (slot.owner.name, slot.name) == ("java.lang.ref.Reference", "referent")
            reach = referent_strength(java_class) if is_referent else Reach.STRONG
            declared.append((slot.owner.name, slot.name, slot.type, False, reach))
        static_rows = []
        for java_class in graph.mirrored.values():
            names = {static.name for static in java_class.statics}
            implied = [
                (name, BasicType.OBJECT, bits) for name, bits in class_references(java_class) if name not in names
            ]
            for name, kind, bits in [*java_class.statics, *implied]:
                static_rows.append((java_class.id, len(declared), bits))
                declared.append((java_class.name, name, kind, True, Reach.STRONG))
        schema = {"slot": "INTEGER", "declared_in": "VARCHAR", "name": "VARCHAR", "type": "VARCHAR"}
        rows = ((at, owner, name, kind.name.lower(), *rest) for at, (owner, name, kind, *rest) in enumerate(declared))
        self._table("raw_slots", schema | {"is_static": "BOOLEAN", "reach": "INTEGER"}, rows)

        counts = np.array([len(each) for each in slots])
        first_slot = np.cumsum(counts) - counts
        slot_offsets = np.array([slot.offset for _, slot in flat], np.int64) + instance_header_size(id_size)
        widths = np.array([slot.type.size(id_size) for _, slot in flat], np.int8)
        kinds = np.array([each[2] for each in declared], np.int8)

        def typed(ids: Array, slot: Array, bits: Array) -> dict[str, Array]:
            kind = kinds[slot]
            whole, real = bits.astype(np.int64), np.zeros(len(bits))
            for narrow, dtype in ((BasicType.BYTE, np.int8), (BasicType.SHORT, np.int16), (BasicType.INT, np.int32)):
                whole[kind == narrow] = bits[kind == narrow].astype(dtype)
            with np.errstate(invalid="ignore"):
                real[kind == BasicType.FLOAT] = bits[kind == BasicType.FLOAT].astype(np.uint32).view(np.float32)
            real[kind == BasicType.DOUBLE] = bits[kind == BasicType.DOUBLE].view(np.float64)
            return {"id": ids, "slot": slot, "ref": bits * (kind == BasicType.OBJECT), "whole": whole, "real": real}

        def parts() -> Iterator[dict[str, Array]]:
            ids, slot, bits = np.array(static_rows, np.uint64).reshape(-1, 3).T.copy()
            yield typed(ids, slot.astype(np.int32), bits)
            for batch in self._batches("fields"):
                nodes = np.flatnonzero(graph.dump.data[graph.offsets[batch]] == HeapTag.INSTANCE_DUMP) + batch.start
                classes = graph.class_of[nodes]
                rows, within = _expand(counts[classes])
                slot = (first_slot[classes][rows] + within).astype(np.int32)
                positions, bits = graph.offsets[nodes][rows] + slot_offsets[slot], np.zeros(len(slot), np.uint64)
                for width in (1, 2, 4, 8):
                    chosen = widths[slot] == width
                    bits[chosen] = graph.dump.numbers(positions[chosen], width)
                yield typed(graph.ids(nodes)[rows], slot, bits)

        self._columns("raw_values", parts())

    def _build_fields(self) -> None:
        self._need("values")
        # DuckDB reads a NaN from NumPy as NULL.
        self._database.execute("""
            CREATE VIEW fields AS
            SELECT id AS object_id, declared_in, name, type, is_static, nullif(ref, 0) AS ref_id,
                CASE WHEN type NOT IN ('object', 'float', 'double') THEN whole END AS int_value,
                CASE WHEN type IN ('float', 'double') THEN coalesce(real, 'NaN') END AS float_value
            FROM raw_values JOIN raw_slots USING (slot) WHERE name NOT LIKE '<%'""")

    def _build_refs(self) -> None:
        graph, dump = self._graph, self._graph.dump
        self._need("values")

        def part(batch: slice) -> dict[str, Array]:
            offsets = graph.offsets[batch]
            offsets = offsets[dump.data[offsets] == HeapTag.OBJECT_ARRAY_DUMP]
            rows, within = _expand(dump.numbers(offsets + 5 + dump.id_size, 4).astype(np.int64))
            targets = dump.ids(offsets[rows] + instance_header_size(dump.id_size) + within * dump.id_size)
            used = targets != 0
            return {"id": dump.ids(offsets + 1)[rows[used]], "ref": targets[used], "element": within[used]}

        self._columns("raw_elements", map(part, self._batches("refs")))
        self._database.execute(f"""
            CREATE VIEW refs AS
            SELECT id AS source_id, ref AS target_id, name AS field, NULL AS element, {_REACH} AS strength
            FROM raw_values JOIN raw_slots USING (slot) WHERE ref != 0
            UNION ALL SELECT id, ref, NULL, element, 'strong' FROM raw_elements""")

    def _build_roots(self) -> None:
        graph = self._graph
        rows: list[tuple[Any, ...]] = [(graph.id(node), kind, None, None) for node, kind in graph.catalog.roots.items()]
        for thread in graph.threads.values():
            for number, node in thread.locals:
                rows.append((graph.id(node), "local", graph.id(thread.node), number if thread.frame(number) else None))
        self._table(
            "roots", {"object_id": "UBIGINT", "kind": "VARCHAR", "thread_id": "UBIGINT", "depth": "INTEGER"}, rows
        )

    def _build_threads(self) -> None:
        graph = self._graph
        rows = (
            (graph.id(node), graph.thread_name(node), each.ran_out_of_memory) for node, each in graph.threads.items()
        )
        self._table("threads", {"id": "UBIGINT", "name": "VARCHAR", "out_of_memory": "BOOLEAN"}, rows)

    def _build_frames(self) -> None:
        graph = self._graph
        schema = {"thread_id": "UBIGINT", "depth": "INTEGER", "class": "VARCHAR", "method": "VARCHAR"}
        rows = (
            (graph.id(node), depth, *frame)
            for node, thread in graph.threads.items()
            for depth, frame in enumerate(thread.frames)
        )
        self._table("frames", schema | {"source": "VARCHAR", "line": "INTEGER"}, rows)

    def _build_strings(self) -> None:
        graph = self._graph
        nodes = graph.instances(lambda java_class: java_class.name == "java.lang.String")
        rows = zip(graph.ids(nodes).tolist(), graph.texts(nodes, _LONGEST_STRING), strict=True)
        self._table("strings", {"id": "UBIGINT", "value": "VARCHAR"}, rows)


def _expand(counts: Array) -> tuple[Array, Array]:
    """For `counts[i]` items in each row i: each item's row, and its position within the row."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
