"""Exports, backups and imports."""

import io
from datetime import date
from typing import IO

from flask import Blueprint, Response, abort, jsonify, render_template, request, send_file, url_for

from companion.pages.replies import file_name, takes_up_to
from companion.pages.services import db
from companion.store import backups, decks, history, import_report, match_files, spreadsheets

routes = Blueprint("data", __name__)
MOST_UPLOAD = 4 * 2**30  # a larger backup goes through the command line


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
    name = f"facegram-backup-{date.today()}{'-incomplete' if backups.damaged(db()) else ''}.zip"
    # It is made as it is sent, so its length is not known. The page needs a rough one to choose how to save it.
    headers = {"Content-Disposition": f"attachment; filename={name}", "Rough-Length": str(history.bytes_in_use(db()))}
    return Response(backups.backup_pieces(db()), mimetype="application/zip", headers=headers)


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
    if (request.content_length or 0) > MOST_UPLOAD:
        abort(413)
    # Each host gives the body as a file that can be read anywhere, so it is never held in memory.
    with db().explained():
        report = backups.import_file(db(), request.input_stream, file_name(), request.args.get("restore") == "1")
    return jsonify(**report.as_json(), next=url_for("data.overview", imported=1))
