import { startAlbum } from "./album.js";
import { startBoards } from "./board.js";
import { drawCard } from "./card.js";
import { startForms } from "./forms.js";
import { startPolling } from "./live.js";
import { resendLeftovers } from "./outbox.js";
import { startUploads } from "./photos.js";
import { startSetup } from "./setup.js";

startBoards();
startForms();
startUploads();
startSetup();
startPolling();
drawCard();
resendLeftovers().then(startAlbum);
if (location.hash === "#names") document.getElementById("names")?.setAttribute("open", "");
