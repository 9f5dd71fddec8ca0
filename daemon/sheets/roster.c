#include "sheets/roster.h"

#include <string.h>

#include "sheets/cells.h"
#include "sheets/csv.h"

enum { ENTRANT_ACCOUNT, ENTRANT_KEYS };

static const struct csv_column roster_columns[] = {
    [ENTRANT_ACCOUNT] = {"account", " account accounts 账号 帐号 帳號 ", true},
    [ENTRANT_KEYS] = {"key", " key keys publickey 密钥 公钥 金鑰 公鑰 "},
    {0},
};

static bool read_entrant(const struct csv_file *sheet, const struct csv_row *row, struct roster *roster,
                         struct error *error)
{
    static const char separators[] = " ,;";
    char *account = row->cells[ENTRANT_ACCOUNT];
    if (!cell_account(account, error))
        return csv_file_fail_at(sheet, row, ENTRANT_ACCOUNT, error);
    roster_add(roster, account, NULL);
    for (const char *at = row->cells[ENTRANT_KEYS]; *at; at += strspn(at, separators)) {
        size_t length = strcspn(at, separators);
        uint8_t key[KEY_SIZE];
        if (!key_parse(at, length, key, error))
            return csv_file_fail_at(sheet, row, ENTRANT_KEYS, error);
        roster_add(roster, account, key);
        at += length;
    }
    return true;
}

bool roster_sheet_read(const char *bytes, size_t length, const char *encoding, struct roster *roster,
                       struct error *error)
{
    struct csv_file sheet = {0};
    bool was_read = csv_file_read(bytes, length, encoding, roster_columns, &sheet, error);
    for (size_t i = 0; was_read && i < sheet.row_count; i++)
        was_read = read_entrant(&sheet, &sheet.rows[i], roster, error);
    csv_file_free(&sheet);
    roster_finish(roster);
    return was_read;
}
