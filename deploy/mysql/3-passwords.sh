#!/usr/bin/env bash
# Unlocks the accounts of sql/2-accounts.sql. The MySQL image runs this at its first start.
set -eu

unlock() {
  local password=${2//\'/\'\'}
  echo "ALTER USER $1 IDENTIFIED BY '$password' ACCOUNT UNLOCK;"
}

{
  echo "SET NAMES utf8mb4; SET sql_log_bin = 0, sql_mode = 'NO_BACKSLASH_ESCAPES';"
  unlock sluice_reader "$SLUICE_SOURCE_PASSWORD"
  unlock sluice_writer "$SLUICE_TARGET_PASSWORD"
} | MYSQL_PWD=$MYSQL_ROOT_PASSWORD mysql --user=root
