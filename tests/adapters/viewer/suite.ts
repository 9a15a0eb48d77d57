// One program, so that the tests share a browser.
import "./colours";
import "./routes";
import "./drafts";
import "./keeping";
import "./drops";
import "./opening";
import "./dropping";
import "./searching";
import "./overlays";
import "./editing";
import "./grid-units";
import "./mesh-terrain";
import "./staleness";
import "./layout";
import "./agents";
import "./troops";
import "./zones";
