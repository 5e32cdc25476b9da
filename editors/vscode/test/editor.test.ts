// Drives the packaged extension in real VS Code. The scenes are one sitting, so that
// VS Code starts once: they run in this order, and each goes on from the one before.
import "./scenes/trust";
import "./scenes/agents";
import "./scenes/editing";
import "./scenes/running";
import "./scenes/debugging";
import "./scenes/recording";
import "./scenes/suites";
