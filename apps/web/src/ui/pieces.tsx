import { Children, Fragment, type ReactNode } from "react";
import { splitAtCode } from "./code-marks.ts";

/** Says what to do where there is nothing to show yet. */
export const Empty = ({ children }: { children: ReactNode }) => <div className="empty">{children}</div>;

export const Failure = ({ children }: { children: ReactNode }) => (
  <p className="failure">
    {Children.map(children, (child) => (typeof child === "string" ? <WithCode text={child} /> : child))}
  </p>
);

export function Banner({ tone = "info", children }: { tone?: "info" | "warning" | "error"; children: ReactNode }) {
  return (
    <div className={`banner ${tone}`} role="alert">
      {children}
    </div>
  );
}

/** Scrolls, and so must be within the keyboard's reach. */
export function Scroller({
  label,
  className = "",
  role = "group",
  children,
}: {
  label: string;
  className?: string;
  role?: "group" | "log";
  children: ReactNode;
}) {
  return (
    <div className={`scroller ${className}`} {...{ role, "aria-label": label, tabIndex: 0 }}>
      {children}
    </div>
  );
}

export function Table({ label, headings, children }: { label: string; headings: ReactNode[]; children: ReactNode }) {
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {numbered(headings).map(([key, heading]) => (
            <th key={key} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

/** For lists whose items have no identity but their place. */
export const numbered = <Item,>(items: readonly Item[]) => [...items.entries()];

export const plural = (count: number, noun: string) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const formatTime = (time: number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** Names in a narrow column break between their words. */
export const Name = ({ text }: { text: string }) =>
  numbered(text.split(/(?<=[^_]_+)(?!_)|(?<=[a-z])(?=[A-Z])/)).map(([at, word]) => (
    <Fragment key={at}>
      {at > 0 && <wbr />}
      {word}
    </Fragment>
  ));

/** For every message that the page shows. */
export const WithCode = ({ text }: { text: string }) =>
  numbered(splitAtCode(text)).map(([at, part]) => (at % 2 === 1 ? <code key={at}>{part}</code> : part));
