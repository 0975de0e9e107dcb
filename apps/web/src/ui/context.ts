import { createContext, type ReactNode, useContext } from "react";

export interface DialogProps {
  title: string;
  content: ReactNode;
  isLarge?: boolean;
}

/** What the shell provides to every control. */
export interface Ui {
  theme: "light" | "dark";
  /** Makes an action tell the user why it failed. Buttons, menus and selects do so by themselves. */
  reporting<Args extends unknown[]>(action: (...args: Args) => unknown): (...args: Args) => void;
  /** With nothing, it closes the one that is shown. */
  showDialog(dialog?: DialogProps): void;
}

export const UiContext = createContext<Ui>({ theme: "light", reporting: (action) => action, showDialog() {} });

export const useUi = () => useContext(UiContext);
