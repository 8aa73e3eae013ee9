"""Put a rendered export and its report on disk, under the rule of files/ownership.py.

A kill may stop this at any step. So before the first file is moved into place, a journal notes every version of
every file that changes, and the next export knows them all as ours.
"""

import contextlib
import itertools
import os
import shutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from ..files.output import Bytes, File, FileNames, Output
from ..files.ownership import Obsolete, Ownership
from ..files.records import REPORT_FILE, checksum_of, encode_journal, looks_like_a_report, read_records
from ..files.writer import FolderWriter
from ..geometry.bulk import in_threads
from ..model.errors import InputError
from ..model.findings import Finding
from .report import Report, encode_report, with_files

Progress = Callable[[float], object]  # it is called with the share of the files that are written
Render = Callable[[FileNames], tuple[Report, Output]]

# The shape of a part that is gone stays true, unlike the figures in a configuration.
_SHAPE_SUFFIXES = (".stl", ".obj", ".mtl", ".glb", ".png", ".jpg", ".jpeg")


def output_path(out: Path | str) -> Path:
    """The absolute path that a user means, on any system."""
    path = Path(os.path.expanduser(str(out).replace("\\", "/"))).absolute()
    if "\0" in str(path) or not all(map(_is_nameable, path.name)):
        raise InputError(f"{str(path)!r} holds a character that no description can name. Choose another name.")
    return path


def _is_nameable(letter: str) -> bool:
    """XML holds neither control characters nor the surrogates that stand for undecodable bytes."""
    return letter >= " " and not "\ud800" <= letter <= "\udfff"


def publish(
    folder: Path,
    names: FileNames,
    render: Render,
    allowed: Sequence[Path],
    inputs: Collection[Path],
    progress: Progress | None,
) -> Report:
    """Render a target and write it. Returns its report, with the list of files. A package's names have no suffix."""
    report, output = render(names)
    description = names.description if names.suffix else None
    writer = FolderWriter(folder, allowed, inputs)
    with writer.writing(description or output.files[-1].path):
        ownership = Ownership(folder, description)
        writer.remove_leftovers([*ownership.recorded_paths, *(file.path for file in output.files)])

        update = _Update(writer, ownership, description, progress)
        asset_tags = (names.suffix[1:].lower() + (str(number) if number > 1 else "") for number in itertools.count(1))
        while not update.stage_files(output.files):
            report, output = render(replace(names, asset_tag=next(asset_tags)))
        report_name = f"{names.stem}.{REPORT_FILE}" if description else REPORT_FILE
        return update.finish(report, report_name)


def _encode(file: File) -> tuple[Bytes, str]:
    """A file's content, and its checksum."""
    assert file.content is not None
    content = file.content()
    return content, checksum_of(content)


class _Update:
    """One export into a folder that may hold earlier ones, and files of the user's."""

    def __init__(
        self, writer: FolderWriter, ownership: Ownership, description: str | None, progress: Progress | None
    ) -> None:
        self._writer = writer
        self._ownership = ownership
        self._description = description
        self._progress = progress
        self._journal = ownership.journal()
        self._findings: list[Finding] = []
        self._paths: list[str] = []  # of the export's files, as they are written
        self._checksums: dict[str, str] = {}
        self._kept: list[str] = []  # the paths that we wanted, where a file of the user's stays

    def stage_files(self, files: list[File]) -> bool:
        """False if an asset's name is taken. Then nothing is staged, and the assets need other names."""
        with contextlib.closing(in_threads(_encode, [file for file in files if file.is_big])) as big_ones:
            for count, file in enumerate(files, 1):
                if file.path == self._description:
                    self._writer.stage(file)
                    self._paths.append(file.path)
                elif not self._stage(file, *(next(big_ones) if file.is_big else _encode(file))):
                    self._writer.discard()
                    self._paths.clear()
                    self._checksums.clear()
                    return False
                if self._progress:
                    self._progress(count / len(files))
        return True

    def finish(self, report: Report, report_name: str) -> Report:
        """Stage the report, and move everything into place."""
        obsolete = self._ownership.obsolete(self._paths, self._kept)
        for path in obsolete.edited:
            self._warn_of_kept(path, "The robot no longer needs it.")
        for path in obsolete.out_of_date:
            if not path.lower().endswith(_SHAPE_SUFFIXES):
                self._warn_of_out_of_date(path)
        report_name = self._make_room_for_report(report_name)

        report = with_files(report, self._paths)
        report["findings"] += [asdict(finding) for finding in dict.fromkeys(self._findings)]
        report["checksums"] = self._checksums | obsolete.still_named
        self._writer.stage(File.of(report_name, encode_report(report).encode()))
        self._commit(obsolete, report_name)
        return report

    def _stage(self, file: File, content: Bytes, checksum: str) -> bool:
        path = file.path
        found = self._ownership.on_disk(path)
        if found and found.checksum != checksum and file.is_asset and self._description:
            if self._ownership.is_needed_elsewhere(path):
                return False
            self._writer.refuse_if_input(path)
            if not found.is_ours:
                self._keep(path, f"{self._description} uses files of other names. Delete it to get the usual ones.")
                return False

        while found and found.checksum != checksum and not found.is_ours:
            self._keep(path, f"Ours is {path}.new: merge it, or delete yours and export again.")
            self._checksums[path] = checksum  # it is ours again once the user makes it the same
            path += ".new"
            found = self._ownership.on_disk(path)

        self._paths.append(path)
        self._checksums[path] = checksum
        if found is None or found.checksum != checksum:
            self._writer.stage(File.of(path, content))
            self._note(path, checksum)
        if found:
            self._note(path, found.checksum)
        return True

    def _make_room_for_report(self, name: str) -> str:
        """The usual name is that of the last export with this stem. Returns the name to use."""
        folder = self._writer.folder
        while (folder / name).is_file() and not looks_like_a_report(folder / name):
            self._keep(name, f"The report is {name}.new.")
            name += ".new"
        for record in self._ownership.records:
            is_of_another = record.name == name and record.description != self._description
            if is_of_another and record.description and (folder / record.description).exists():
                self._set_aside(folder / name, f"{record.description}.{REPORT_FILE}")
        return name

    def _set_aside(self, report: Path, new_name: str) -> None:
        """Another description's report gets that description's whole name. Its time says which files are edited."""
        self._writer.stage(File(new_name, lambda temporary: shutil.copy2(report, temporary)))

    def _commit(self, obsolete: Obsolete, report_name: str) -> None:
        for path, checksum in (obsolete.to_remove | obsolete.still_named).items():
            self._note(path, checksum)
        try:
            self._writer.write_now(self._journal.name, encode_journal(self._journal))
            # The description is last, so that it is never there without the rest.
            self._writer.commit(last=self._paths[-1])
            for path in obsolete.to_remove:
                self._writer.remove(path)
            for record in self._ownership.own_records:
                if record.name not in (report_name, self._journal.name):
                    self._writer.remove(record.name)
        except BaseException:
            with contextlib.suppress(OSError):
                self._drop_journal_if_idle()
            raise
        self._writer.remove(self._journal.name)

    def _drop_journal_if_idle(self) -> None:
        """After a failure, the journal is needed only if the report on disk does not know one of our files."""
        reports = [record for record in read_records(self._writer.folder) if record.name != self._journal.name]
        for path, versions in self._journal.checksums.items():
            found = self._ownership.on_disk(path)
            if found and found.checksum in versions:
                is_reported = any(found.checksum in report.checksums.get(path, ()) for report in reports)
                if not is_reported:
                    return
        (self._writer.folder / self._journal.name).unlink(missing_ok=True)

    def _note(self, path: str, checksum: str) -> None:
        self._journal.checksums.setdefault(path, set()).add(checksum)

    def _keep(self, path: str, remedy: str) -> None:
        self._kept.append(path)
        self._warn_of_kept(path, remedy)

    def _warn_of_kept(self, path: str, remedy: str) -> None:
        message = f"{path} is yours, or you have edited it, so it is kept as it is. {remedy}"
        self._findings.append(Finding("target.file_edited", "warning", path, message))

    def _warn_of_out_of_date(self, path: str) -> None:
        message = (
            f"{path} is from an earlier export, and is no longer updated. "
            "It stays because a file of yours names it or its folder. Change that file, and export again."
        )
        self._findings.append(Finding("target.file_edited", "warning", path, message))
