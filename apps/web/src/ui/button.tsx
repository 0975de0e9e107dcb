import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { useUi } from "./context.ts";

type ButtonProps = ComponentProps<"button"> & { icon?: LucideIcon; look?: "primary" | "quiet" | "plain" };

export function Button({ icon: Icon, look = "plain", className = "", children, onClick, ...rest }: ButtonProps) {
  const { reporting } = useUi();
  return (
    <button type="button" className={`button ${look} ${className}`} onClick={onClick && reporting(onClick)} {...rest}>
      {Icon && <Icon size={14} aria-hidden />}
      {children}
    </button>
  );
}

export const IconButton = ({ label, ...rest }: ButtonProps & { label: string }) => (
  <Button look="quiet" className="icon" aria-label={label} title={label} {...rest} />
);
