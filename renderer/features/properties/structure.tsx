import { STANDARD_CONFIGURATIONS } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';
import type { PropertyPage, Subject } from '../../../protocol/project';
import { request } from '../../ipc';
import { baseName } from '../../paths';
import { Button, IconButton } from '../../ui/controls';
import { ask, askForName } from '../../ui/dialogs';
import { attempt } from '../../ui/notifications';
import { openProperties } from './subject';
import type { Edit } from './use-page';

interface StructureProps {
  subject: Subject;
  page: PropertyPage;
  /** Edits the top of the file, whichever configuration is shown. */
  edit: Edit;
  reload: () => Promise<void>;
}

export function Sheets({ subject, page: { ownSheets, sheets }, edit, reload }: StructureProps) {
  const write = (next: string[]) => attempt(() => edit(['sheets'], next.length > 0 ? next : undefined));
  const add = (create: boolean) => attempt(() => request('properties.addSheet', { ...subject, create }).then(reload));
  return (
    <>
      {ownSheets.map((written, index) => {
        const others = ownSheets.toSpliced(index, 1);
        return (
          <div key={written} className="structure-row">
            <code className="truncate">{written}</code>
            <IconButton
              icon="arrow-up"
              label={t`Move ${written} Up`}
              isDisabled={index === 0}
              onPress={() => write(others.toSpliced(index - 1, 0, written))}
            />
            <IconButton icon="trash" label={t`Stop Using ${written}`} onPress={() => write(others)} />
          </div>
        );
      })}
      <div className="page-actions">
        <Button icon="add" onPress={() => add(true)}>{t`New Sheet…`}</Button>
        <Button onPress={() => add(false)}>{t`Add Existing…`}</Button>
        {sheets
          .filter((sheet) => sheet !== subject.sheet)
          .map((sheet) => (
            <Button key={sheet} icon="settings" onPress={() => openProperties({ folder: subject.folder, sheet })}>
              {t`Edit ${baseName(sheet)}`}
            </Button>
          ))}
        <p className="muted">{t`A sheet holds properties that several projects share. A later sheet wins over an earlier one, and this file over both.`}</p>
      </div>
    </>
  );
}

export function Configurations({ page: { configurations }, edit }: Pick<StructureProps, 'page' | 'edit'>) {
  const add = () =>
    askForName({
      title: t`Name the configuration`,
      action: t`Add`,
      submit(name) {
        if (configurations.includes(name)) throw new Error(t`There is a configuration of that name already.`);
        return edit(['configurations', name], {});
      },
    });
  const remove = async (name: string) => {
    const question = {
      title: t`Remove ${name}?`,
      message: t`The values that this file sets for it are deleted.`,
      risky: true,
    };
    if (await ask({ ...question, choices: { remove: t`Remove` } })) await edit(['configurations', name], undefined);
  };
  return (
    <>
      {configurations.map((name) => (
        <div key={name} className="structure-row">
          <span className="truncate">{name}</span>
          {!STANDARD_CONFIGURATIONS.includes(name) && (
            <IconButton icon="trash" label={t`Remove ${name}`} onPress={() => attempt(() => remove(name))} />
          )}
        </div>
      ))}
      <div className="page-actions">
        <Button icon="add" onPress={() => attempt(add)}>{t`Add Configuration…`}</Button>
      </div>
    </>
  );
}
