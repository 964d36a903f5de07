import { useCallback, useEffect, useRef, useState } from 'react';
import { t } from '../../../protocol/i18n';
import type { PageAddress, PropertyEdit, PropertyPage } from '../../../protocol/project';
import { getDocument } from '../../editor/documents';
import { saveDocument } from '../../editor/saving';
import { request } from '../../ipc';
import { locateProject, onSheetsChanged } from '../../shell/selection';

/** Rejects with the reason if the value cannot be written. */
export type Edit = (keyPath: string[], value: PropertyEdit['value']) => Promise<void>;

/** The page as the files have it, kept up to date. `address` must keep its identity between renders. */
export function usePage(address: PageAddress) {
  const [state, setState] = useState<{ address?: PageAddress; page?: PropertyPage; error?: unknown }>({});
  const shown = useRef(address);

  const reload = useCallback(async () => {
    const outcome = await request('properties.read', address).then(
      (page) => ({ page }),
      (error: unknown) => ({ error }),
    );
    if (shown.current === address) setState({ address, ...outcome });
  }, [address]);

  useEffect(() => {
    shown.current = address;
    void reload();
    return onSheetsChanged(() => void reload());
  }, [address, reload]);

  const file = state.page?.file;
  const editAt = async (target: PageAddress, keyPath: string[], value: PropertyEdit['value']) => {
    // Typed edits to the same file go first, or the two would conflict.
    const document = getDocument(file);
    if (document?.dirty && !(await saveDocument(document)))
      throw new Error(t`Save or revert the edits to the file first.`);
    await request('properties.edit', { ...target, edit: { keyPath, value } });
    await Promise.all([reload(), locateProject(), document?.checkDisk()]);
  };
  return { ...state, reload, editAt };
}
