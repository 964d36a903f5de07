import type { ReactNode } from 'react';
import { Modal, ModalOverlay } from 'react-aria-components';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import './overlays.css';

interface OpenModal {
  id: number;
  content: ReactNode;
  dismiss: () => void;
}

const useModals = create<{ queue: OpenModal[] }>(() => ({ queue: [] }));
let nextId = 0;

export const isModalOpen = (): boolean => useModals.getState().queue.length > 0;

/** Shows a react-aria Dialog, after any that is already open. Escape or a click outside gives undefined. */
export function showModal<Result>(
  render: (close: (result?: Result) => void) => ReactNode,
): Promise<Result | undefined> {
  const id = nextId++;
  const focused = document.activeElement;
  return new Promise((resolve) => {
    const close = (result?: Result) => {
      flushSync(() => useModals.setState(({ queue }) => ({ queue: queue.filter((modal) => modal.id !== id) })));
      // react-aria restores focus a frame later, too late for a command such as Paste that acts on it.
      if (focused instanceof HTMLElement) focused.focus();
      resolve(result);
    };
    useModals.setState(({ queue }) => ({ queue: [...queue, { id, content: render(close), dismiss: () => close() }] }));
  });
}

export function ModalHost() {
  const modal = useModals(({ queue }) => queue[0]);
  if (!modal) return null;
  return (
    <ModalOverlay key={modal.id} className="modal-overlay" isOpen isDismissable onOpenChange={modal.dismiss}>
      <Modal>{modal.content}</Modal>
    </ModalOverlay>
  );
}
