import { commentLines, commentsBetween, followsBlankLine, trailingComment } from "../syntax/comments.ts";
import { lineOf, type Span } from "../syntax/node.ts";

export interface Line {
  depth: number;
  code: string;
  comment?: string;
  origin?: { file: string; line: number };
}

export const BLANK: Line = { depth: 0, code: "" };

export const originOf = (at: Span, below = 0) => ({ file: at.source.name, line: lineOf(at) + below });

export const linesOfComments = (comments: Span[], depth = 0): Line[] =>
  comments.flatMap((span) =>
    commentLines(span).map((comment, below) => ({ depth, code: "", comment, origin: originOf(span, below) })),
  );

/** Collects the lines of one function, and puts the C#'s comments and blank lines between them. */
export class Writer {
  readonly lines: Line[] = [];
  depth = 1;

  /** Comments before `position` are already written. */
  constructor(private position: number) {}

  write(code: string, at: Span): void {
    this.lines.push({ depth: this.depth, code, origin: originOf(at) });
  }

  indented(write: () => void): void {
    this.depth++;
    try {
      write();
    } finally {
      this.depth--;
    }
  }

  private keepBlankLine(before: Span): void {
    const last = this.lines.at(-1);
    if (last && last !== BLANK && last.depth >= this.depth && followsBlankLine(before)) this.lines.push(BLANK);
  }

  commentsUpTo({ source }: Span, offset: number): void {
    for (const comment of commentsBetween(source, this.position, offset)) {
      this.keepBlankLine(comment);
      this.lines.push(...linesOfComments([comment], this.depth));
    }
    this.skipTo(offset);
  }

  skipTo(offset: number): void {
    this.position = Math.max(this.position, offset);
  }

  before(statement: Span): void {
    this.commentsUpTo(statement, statement.start);
    this.keepBlankLine(statement);
  }

  after(statement: Span): void {
    const [comment, last] = [trailingComment(statement), this.lines.at(-1)];
    if (!comment || comment.start < this.position || !last?.code || last.comment) return;
    last.comment = commentLines(comment)[0];
    this.position = comment.end;
  }
}
