import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./controls";

interface DialogProps {
  title: string;
  /** Without it, the dialog stays. */
  close?: () => void;
  wide?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, close, wide, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class={wide ? "wide" : ""}
      aria-label={title}
      onClose={close ?? (() => dialog.current?.showModal())}
    >
      <header>
        <h2>{title}</h2>
        {close && <IconButton icon="close" label="Close" press={close} />}
      </header>
      {children}
    </dialog>
  );
}
