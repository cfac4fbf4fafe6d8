// Draws the result card as a picture.
const [WIDTH, HEIGHT, MARGIN] = [1080, 1350, 70];
const CODE_SIDE = 800;
const [FELT, GOLD] = ["#2f2670", "#ffcf33"];

export async function drawCard() {
  const image = document.getElementById("card");
  if (!image) return;
  const save = document.getElementById("save-card");
  const { day, scores, best, tiles, code, scan } = JSON.parse(image.dataset.card);
  const faces = [...document.querySelectorAll("#card-faces img")];
  await Promise.all(faces.map((face) => face.decode()));
  await document.fonts.load("1em Fredoka").catch(() => null);
  // Whole pixels for each module, and enough of them to outlast a messenger's shrinking.
  const module = code ? Math.floor(CODE_SIDE / code[0]) : 0;
  const height = HEIGHT + (code ? module * code[0] + 2 * MARGIN : 0);
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height });
  const pen = canvas.getContext("2d");
  const write = (text, y, size, colour, align = "left", indent = 0) => {
    Object.assign(pen, { font: `700 ${size}px Fredoka, system-ui, sans-serif`, fillStyle: colour, textAlign: align });
    const x = { left: MARGIN + indent, center: WIDTH / 2, right: WIDTH - MARGIN }[align];
    pen.fillText(text, x, y, align === "center" ? WIDTH - 2 * MARGIN : WIDTH * 0.65 - indent);
  };
  pen.fillStyle = FELT;
  pen.fillRect(0, 0, WIDTH, height);
  write("FACEGRAM", 120, 68, "#fff");
  write(day, 120, 38, "#d5cffa", "right");
  const step = Math.min(92, (tiles.length ? 440 : 1000) / scores.length);
  const bottom = HEIGHT - (best ? 150 : 70);
  const top = tiles.length ? bottom - step * scores.length : (HEIGHT - step * scores.length) / 2;
  scores.forEach(({ name, total, won }, index) => {
    const y = top + step * (index + 0.8);
    pen.drawImage(faces[index], MARGIN, y - step * 0.68, step * 0.86, step * 0.86);
    write(won ? `${name} ★` : name, y, step * 0.72, won ? GOLD : "#fff", "left", step * 1.1);
    write(total, y, step * 0.72, won ? GOLD : "#fff", "right");
  });
  write(best, HEIGHT - 66, 42, "#d5cffa", "center");
  if (tiles.length) await drawBoard(pen, tiles, 170, top - 30);
  if (code) {
    write(scan, height - MARGIN * 0.8, 42, "#d5cffa", "center");
    drawCode(pen, code, module);
  }
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
  image.src = save.href = URL.createObjectURL(blob);
}

function drawCode(pen, [modules, path], module) {
  pen.setTransform(module, 0, 0, module, Math.round((WIDTH - module * modules) / 2), HEIGHT);
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, modules, modules);
  pen.fillStyle = "#000";
  pen.fill(new Path2D(path));
}

async function drawBoard(pen, tiles, top, bottom) {
  const [rows, cols] = [0, 1].map((axis) => tiles.map(({ cell }) => cell[axis]));
  const [down, across] = [rows, cols].map((axis) => Math.max(...axis) - Math.min(...axis) + 1);
  const side = Math.min((WIDTH - 2 * MARGIN) / across, (bottom - top) / down, 130);
  const pictures = tiles.map(({ url }) => Object.assign(new Image(), { src: url }));
  await Promise.all(pictures.map((picture) => picture.decode()));
  Object.assign(pen, { strokeStyle: GOLD, lineWidth: side * 0.1 });
  tiles.forEach(({ cell: [row, col], best }, index) => {
    const x = (WIDTH - side * across) / 2 + (col - Math.min(...cols)) * side;
    const y = (top + bottom - side * down) / 2 + (row - Math.min(...rows)) * side;
    pen.drawImage(pictures[index], x, y, side * 0.95, side * 0.95);
    if (best) pen.strokeRect(x, y, side * 0.95, side * 0.95);
  });
}
