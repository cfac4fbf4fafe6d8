"""Exports, backups and imports."""

import io
import shutil
import tempfile
from datetime import date
from typing import IO

from flask import Blueprint, Response, jsonify, render_template, request, send_file, url_for

from companion.pages.replies import file_name, takes_up_to
from companion.pages.services import db
from companion.store import backups, decks, history, import_report, match_files, spreadsheets

routes = Blueprint("data", __name__)
MOST_UPLOAD = 4 * 2**30  # a larger backup goes through the command line
IN_MEMORY = 64 * 2**20  # so that a backup of this size can be saved from a full disk


def _download(file: IO[bytes], name: str) -> Response:
    return send_file(file, as_attachment=True, download_name=f"facegram-{name}")


@routes.get("/data")
def overview() -> str:
    return render_template(
        "history/data.html",
        megabytes=history.bytes_in_use(db()) / 2**20,
        games=history.listed(db(), history.Wanted(binned=True), most=-1),
        decks=decks.listed(db(), decks.Bin.IN),
        report=import_report.last(db()) if "imported" in request.args else None,
    )


@routes.get("/export/backup.zip")
def backup() -> Response:
    with db().explained():
        file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 - the reply closes it
        damaged = backups.write_backup(db(), file)
    file.seek(0)
    return _download(file, f"backup-{date.today()}{'-incomplete' if damaged else ''}.zip")


@routes.get("/export/matches/<match>.json")
def match_json(match: str) -> Response:
    return _download(io.BytesIO(match_files.export_match(db(), match)), f"{match}.json")


@routes.get("/export/<any(turns, results):kind>.csv")
def spreadsheet(kind: str) -> Response:
    separator = "semicolon" if request.args.get("separator") == "semicolon" else "comma"
    file = spreadsheets.spreadsheet(db(), kind, separator, request.args.get("match"))
    return _download(io.BytesIO(file), f"{kind}.csv")


@routes.post("/api/import")
@takes_up_to(MOST_UPLOAD)
def import_file() -> Response:
    with db().explained(), tempfile.TemporaryFile() as file:
        shutil.copyfileobj(request.stream, file)
        file.seek(0)
        report = backups.import_file(db(), file, file_name())
    return jsonify(**report.as_json(), next=url_for("data.overview", imported=1))
