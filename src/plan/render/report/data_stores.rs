//! The resource types whose objects hold data that no apply brings back. Reports put their loss first.

/// A test holds each name against its provider's bundled schema.
const DATA_STORES: &str = "
    aws_backup_vault aws_cloudwatch_log_group aws_cognito_user_pool aws_db_instance aws_docdb_cluster
    aws_dynamodb_table aws_ebs_snapshot aws_ebs_volume aws_ecr_repository aws_efs_file_system aws_elasticache_cluster
    aws_elasticache_replication_group aws_elasticache_serverless_cache aws_elasticsearch_domain
    aws_fsx_lustre_file_system aws_fsx_ontap_file_system aws_fsx_openzfs_file_system aws_fsx_windows_file_system
    aws_glacier_vault aws_keyspaces_table aws_kinesis_stream aws_kms_key aws_memorydb_cluster aws_mq_broker
    aws_msk_cluster aws_neptune_cluster aws_opensearch_domain aws_opensearchserverless_collection aws_rds_cluster
    aws_redshift_cluster aws_redshiftserverless_namespace aws_s3_bucket aws_s3_directory_bucket
    aws_secretsmanager_secret aws_sqs_queue aws_timestreamwrite_table

    azurerm_container_registry azurerm_cosmosdb_account azurerm_cosmosdb_sql_container azurerm_cosmosdb_sql_database
    azurerm_eventhub azurerm_key_vault azurerm_key_vault_key azurerm_log_analytics_workspace azurerm_managed_disk
    azurerm_mssql_database azurerm_mssql_managed_instance azurerm_mssql_server azurerm_mysql_flexible_database
    azurerm_mysql_flexible_server azurerm_postgresql_flexible_server azurerm_postgresql_flexible_server_database
    azurerm_recovery_services_vault azurerm_redis_cache azurerm_servicebus_queue azurerm_storage_account
    azurerm_storage_container azurerm_storage_share

    google_alloydb_cluster google_artifact_registry_repository google_bigquery_dataset google_bigquery_table
    google_bigtable_instance google_bigtable_table google_compute_disk google_compute_region_disk
    google_filestore_instance google_firestore_database google_kms_crypto_key google_logging_project_bucket_config
    google_project google_redis_cluster google_redis_instance google_secret_manager_secret google_spanner_database
    google_spanner_instance google_sql_database google_sql_database_instance google_storage_bucket

    docker_volume github_repository kubernetes_persistent_volume_claim kubernetes_persistent_volume_claim_v1
    oci_core_volume oci_database_autonomous_database oci_objectstorage_bucket postgresql_database vault_mount
";

pub fn holds_data(type_name: &str) -> bool {
    DATA_STORES.split_whitespace().any(|name| name == type_name)
}

#[cfg(test)]
mod tests {
    use super::DATA_STORES;
    use crate::address::Mode;
    use crate::schema::{bundled, bundled_sources};

    #[test]
    fn each_type_is_in_a_bundled_schema() {
        let providers: Vec<_> = bundled_sources().filter_map(|source| bundled(&source)).collect();
        for name in DATA_STORES.split_whitespace() {
            assert!(providers.iter().any(|provider| provider.resource(Mode::Managed, name).is_some()), "{name}");
        }
    }
}
