import { commands, type ExtensionContext, window, workspace } from "vscode";
import { DidChangeConfigurationNotification, LanguageClient } from "vscode-languageclient/node";

const SETTINGS = ["device", "options", "defines", "include", "prelude", "timeoutSeconds"];

let client: LanguageClient | undefined;

const clplay = () => workspace.getConfiguration("clplay").get<string>("path") || "clplay";

function settings() {
  const own = workspace.getConfiguration("clplay");
  const trusted = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  return {
    ...Object.fromEntries(SETTINGS.map((name) => [name, own.get(name)])),
    trustedFolders: trusted.map(({ uri }) => uri.fsPath),
  };
}

const sendSettings = () =>
  client?.isRunning() && client.sendNotification(DidChangeConfigurationNotification.type, { settings: settings() });

async function start(): Promise<void> {
  await deactivate();
  // npm makes a batch file there. It is not started in the open folder, which Windows would search first.
  const options = process.platform === "win32" ? { shell: true, cwd: process.env.USERPROFILE } : {};
  client = new LanguageClient(
    "clplay",
    { command: options.shell ? `"${clplay()}"` : clplay(), args: ["lsp"], options },
    {
      // The server passes over the C headers that no kernel includes.
      documentSelector: [
        { scheme: "file", language: "opencl" },
        { scheme: "untitled", language: "opencl" },
        { scheme: "file", pattern: "**/*.{h,hpp,inc,inl}" },
      ],
      initializationOptions: settings,
    },
  );
  await client.start().catch(() => {
    void window.showErrorMessage(`Could not start "${clplay()} lsp". Install clplay, or set clplay.path.`);
  });
}

/** In a terminal, where the playground's agent can be seen and stopped. */
async function openInPlayground(): Promise<void> {
  const document = window.activeTextEditor?.document;
  if (!document || !client || !workspace.isTrusted) return;
  if (document.isUntitled)
    return void window.showErrorMessage("The playground opens files on disk. Save this one first.");
  if (!(await document.save())) return;
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  const shellArgs = await client.sendRequest<string[] | null>("clplay/commandLine", { textDocument });
  if (!shellArgs) return void window.showErrorMessage("This file is not part of an OpenCL program.");
  window.createTerminal({ name: "clplay", shellPath: clplay(), shellArgs, isTransient: true }).show(true);
}

export function activate({ subscriptions }: ExtensionContext): Promise<void> {
  subscriptions.push(
    commands.registerCommand("clplay.open", openInPlayground),
    commands.registerCommand("clplay.restart", start),
    workspace.onDidChangeConfiguration((change) =>
      change.affectsConfiguration("clplay.path") ? start() : change.affectsConfiguration("clplay") && sendSettings(),
    ),
    workspace.onDidGrantWorkspaceTrust(sendSettings),
    workspace.onDidChangeWorkspaceFolders(sendSettings),
  );
  return start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}
