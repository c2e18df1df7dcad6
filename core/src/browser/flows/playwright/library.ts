// The part of Playwright's API that exported specs use. Webscope does not depend on Playwright.

export interface PlaywrightRequest {
  method(): string;
  url(): string;
  resourceType(): string;
  isNavigationRequest(): boolean;
  frame(): PlaywrightFrame;
  failure(): { errorText: string } | null;
  headers(): Record<string, string>;
  postData(): string | null;
  response(): Promise<{ text(): Promise<string> } | null>;
}

export interface PlaywrightHandle {
  evaluate<Argument>(work: (element: unknown, argument: Argument) => unknown, argument: Argument): Promise<unknown>;
  setInputFiles(paths: string[]): Promise<void>;
}

export interface PlaywrightFrame {
  url(): string;
  parentFrame(): PlaywrightFrame | null;
  frameElement(): Promise<PlaywrightHandle>;
  evaluate(expression: string): Promise<unknown>;
  evaluateHandle(expression: string): Promise<PlaywrightHandle>;
}

export interface PlaywrightDialog {
  type(): string;
  message(): string;
  accept(reply?: string): Promise<void>;
  dismiss(): Promise<void>;
}

export interface PlaywrightRoute {
  request(): PlaywrightRequest;
  fallback(): Promise<void>;
  abort(): Promise<void>;
  fulfill(reply: { status: number; body: string; contentType: string }): Promise<void>;
}

export interface PlaywrightPage {
  url(): string;
  mainFrame(): PlaywrightFrame;
  frames(): PlaywrightFrame[];
  goto(url: string, options: { waitUntil: 'domcontentloaded' }): Promise<unknown>;
  reload(options: { waitUntil: 'domcontentloaded' }): Promise<unknown>;
  goBack(options: { waitUntil: 'domcontentloaded' }): Promise<unknown>;
  addInitScript(script: string): Promise<unknown>;
  exposeFunction(name: string, work: (json: string) => void): Promise<unknown>;
  waitForEvent(event: 'filechooser'): Promise<{ setFiles(paths: string[]): Promise<void> }>;
  on(event: 'request' | 'requestfinished' | 'requestfailed', listener: (request: PlaywrightRequest) => void): void;
  on(event: 'response', listener: (response: { request(): PlaywrightRequest; status(): number }) => void): void;
  on(event: 'dialog', listener: (dialog: PlaywrightDialog) => void): void;
  on(event: 'domcontentloaded', listener: () => void): void;
  route(matches: () => boolean, answer: (route: PlaywrightRoute) => Promise<void>): Promise<unknown>;
  viewportSize(): { width: number; height: number } | null;
  setViewportSize(size: { width: number; height: number }): Promise<void>;
  mouse: Record<'down' | 'up', () => Promise<void>> & {
    move(x: number, y: number): Promise<void>;
    click(x: number, y: number, options: { button: 'left' | 'right'; clickCount: number }): Promise<void>;
  };
  keyboard: Record<'press' | 'type' | 'insertText', (text: string) => Promise<void>>;
}

export interface PlaywrightContext {
  newPage(): Promise<PlaywrightPage>;
  close(): Promise<void>;
}

export interface PlaywrightBrowser {
  newContext(): Promise<PlaywrightContext>;
}
